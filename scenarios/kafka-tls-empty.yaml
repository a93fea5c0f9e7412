title: A kafka trigger has an empty tls, as a template leaves it
source: https://github.com/kedacore/keda/issues/3611
foundBy: explore
cause: >-
  The scaler asks whether the key is there, and then takes only enable or disable. An empty sasl
  beside it counts as absent. The link is to the request for this key; no report found.
workaround: Write enable or disable, or leave tls out.
patterns:
  - 'error incorrect TLS value given, got( ?"| ?$| \d{4}-\d\d-)'
triggers: [kafka]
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
            metadata: {bootstrapServers: "kafka.${STAND_IN}:9092", consumerGroup: app, topic: orders, tls: ""}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.10, <2.20"
    outcome: error
    reason: reconcile-fails
    symptom: error incorrect TLS value given
    cause: 2.10.0 began to read tls from the trigger itself. 2.20.0 moved the scaler to the declarative parser, for which empty is absent.
