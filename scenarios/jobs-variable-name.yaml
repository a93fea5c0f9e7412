title: The Jobs of a ScaledJob have a variable with a colon in its name, as .NET uses
source: https://github.com/kubernetes/enhancements/issues/4369
cause: >-
  KEDA's CRD admits any name, but older API servers allow no colon. The ScaledJob is ready, and each
  of its Jobs is refused.
workaround: Write two underscores for the colon, or upgrade to Kubernetes 1.32.
patterns:
  - 'Job\.batch "[^"]*" is invalid: \S*env\.name: Invalid value: "[^"]*": a valid environment variable name must consist of alphabetic'
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: none, env: [{name: "Logging:Level", value: Debug}]}]
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.32"
    outcome: error
    reason: job-refused
    symptom: a valid environment variable name
    cause: The feature gate RelaxedEnvironmentVariableValidation is on from Kubernetes 1.32.
