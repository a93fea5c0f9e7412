title: A kafka trigger takes its sasl mode from a Secret, where it ends in a newline
source: https://github.com/kedacore/keda/issues/4689
cause: >-
  KEDA compares the mode with its list without trimming it. A value that was encoded with echo ends
  in a newline.
workaround: Write the Secret without the newline, as with echo -n.
triggers: [kafka]
patterns:
  - 'err SASL mode (plaintext|scram_sha256|scram_sha512) given'
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {sasl: "plaintext\n", username: app, password: made-up}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: {name: login}
      spec:
        secretTargetRef:
          - {parameter: sasl, name: login, key: sasl}
          - {parameter: username, name: login, key: username}
          - {parameter: password, name: login, key: password}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        triggers:
          - type: kafka
            metadata: {bootstrapServers: "kafka.${STAND_IN}:9092", consumerGroup: app, topic: orders, lagThreshold: "1"}
            authenticationRef: {name: login}
  - metric: 3
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - keda: "2.10"
    outcome: error
    reason: reconcile-fails
    symptom: err SASL mode plaintext
    cause: 2.10.0 stopped trimming the mode. Fixed in 2.11.0.
