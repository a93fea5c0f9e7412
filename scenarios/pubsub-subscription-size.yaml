title: A gcp-pubsub trigger with subscriptionSize, the old spelling
source: https://github.com/kedacore/keda/issues/7720
cause: >-
  subscriptionSize was deprecated, and is removed in KEDA 2.20. An object that uses it is still
  admitted, and then fails in the operator.
workaround: >-
  Write mode: SubscriptionSize, and give the number as value.
triggers: [gcp-pubsub]
symptoms:
  - The 'subscriptionSize' setting is DEPRECATED and is removed
requires: {keda: ">=2.8"}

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
              - {name: main, image: none, env: [{name: CREDENTIALS, value: none}]}
  # Nothing plays Pub/Sub, so only the HPA can be judged. While a metric fails, reads do not count.
  - metric: fail
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers:
          - type: gcp-pubsub
            metadata: {subscriptionName: orders, subscriptionSize: "5", credentialsFromEnv: CREDENTIALS}
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.20"
    outcome: error
    reason: reconcile-fails
    symptom: The 'subscriptionSize' setting is DEPRECATED and is removed
    cause: 2.20.0 removed it (kedacore/keda#7721).
