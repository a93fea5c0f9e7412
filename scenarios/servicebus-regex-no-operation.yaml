title: An azure-servicebus trigger has useRegex, and no operation
source: https://github.com/kedacore/keda/issues/6730
cause: operation lost its default, sum. Without one the scaler reports 0, and no error.
workaround: >-
  Write operation: sum, or upgrade to KEDA 2.17.1.
triggers: [azure-servicebus]
requires: {keda: ">=2.9"} # for useRegex

steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - name: main
                image: none
                env: [{name: CONNECTION, value: "Endpoint=sb://bus.${STAND_IN}/;SharedAccessKeyName=a;SharedAccessKey=b"}]
  - metric: 3
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        triggers:
          - type: azure-servicebus
            metadata: {queueName: "orders.*", useRegex: "true", messageCount: "1", connectionFromEnv: CONNECTION}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - keda: "2.17.0"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 1, not 3
    cause: Fixed in 2.17.1 (kedacore/keda#6731).
