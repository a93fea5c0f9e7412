kind: ScaledObject
