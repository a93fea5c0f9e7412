title: A TriggerAuthentication reads the Secret that Kubernetes generates for a ServiceAccount
source: https://github.com/kubernetes/kubernetes/pull/108309
cause: >-
  A new ServiceAccount no longer gets a Secret with a token, so the trigger has none. Secrets from
  before the upgrade stay.
workaround: >-
  Create a Secret of the type kubernetes.io/service-account-token for the account, or from KEDA 2.17
  use boundServiceAccountToken.
patterns:
  - 'bearer token(=<empty>)? is required when bearer auth is enabled'
  - 'prometheus metadata: no bearer token provided'
usualCause: >-
  The authentication gives no bearerToken: its Secret or that key is missing or empty.
requires: {keda: ">=2.8"}

steps:
  - apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: {name: reader}
      spec:
        secretTargetRef:
          - {parameter: bearerToken, name: "${TOKEN_SECRET}", key: token}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers:
          - type: prometheus
            metricType: Value
            authenticationRef: {name: reader}
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "1", authModes: bearer}

want: created
wantReason: hpa-created
known:
  - kubernetes: ">=1.24"
    outcome: error
    reason: reconcile-fails
    symptom: bearer token
    cause: The feature gate LegacyServiceAccountTokenNoAutoGeneration is on from Kubernetes 1.24.
