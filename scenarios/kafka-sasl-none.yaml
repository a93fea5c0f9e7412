title: A kafka trigger spells out its default, sasl none
source: https://github.com/kedacore/keda/issues/7061
foundBy: explore
cause: >-
  The documentation lists none among the modes, but the scaler takes any mode that is written for
  one that needs a login, and then does not know this one.
workaround: Leave sasl out.
triggers: [kafka]
symptoms:
  - err SASL mode none given
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: kafka
            metadata: {bootstrapServers: "kafka.${STAND_IN}:9092", consumerGroup: app, topic: orders, sasl: none}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.10, <2.18"
    outcome: error
    reason: reconcile-fails
    symptom: err SASL mode none given
    cause: 2.10.0 began to read sasl from the trigger itself. Fixed in 2.18.0.
