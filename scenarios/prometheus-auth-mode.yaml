title: A prometheus trigger has authMode, in the singular, and no token
source: https://github.com/kedacore/keda/issues/6939
foundBy: explore
cause: >-
  This scaler's key is authModes, so authMode was ignored, and a server without a login answered. It
  became a second name for authModes when metrics-api, whose key it is, began to share that code.
  The link is to that change; no report found.
workaround: Remove authMode, or give the trigger its token.
patterns:
  - 'bearer token(=<empty>)? is required when bearer auth is enabled'
  - 'prometheus metadata: no bearer token provided'
usualCause: >-
  The authentication gives no bearerToken: its Secret or that key is missing or empty.
field: spec.triggers[*].metadata.authMode
triggers: [prometheus, loki]
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: prometheus
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "2", authMode: bearer}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.18"
    outcome: error
    reason: reconcile-fails
    symptom: is required when bearer auth is enabled
    cause: From 2.18.0 the key is read, and the missing token stops the object from scaling.
