title: A ScaledObject that is created already paused at two replicas
source: https://github.com/kedacore/keda/issues/7663
cause: >-
  A paused object should have no HPA. Some releases keep one, with both bounds set to the paused
  count, or to 1 if that is 0.
workaround: >-
  None is needed: the pinned HPA holds the count too.
requires: {keda: ">=2.7"} # for paused-replicas

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {autoscaling.keda.sh/paused-replicas: "2"}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        pollingInterval: 1
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}

want: no-hpa
wantReason: paused
known:
  - keda: "<2.11"
    outcome: created
    reason: hpa-pinned
    cause: From 2.11.0 a pause deletes the HPA (kedacore/keda#4253).
  - keda: ">=2.18, <2.20"
    outcome: created
    reason: hpa-pinned
    cause: >-
      From 2.18.0 the object counts as paused before its target is scaled (kedacore/keda#7018). The
      HPA that is then made to scale it is never deleted. Fixed in 2.20.0 (kedacore/keda#7664).
