title: An authenticationRef has an empty kind, as a chart renders a value that is not set
source: https://github.com/kedacore/keda/pull/7533
foundBy: explore
cause: >-
  The operator takes an empty kind for TriggerAuthentication. The CRD now lists the two kinds, and
  the empty one is not among them. The link is to that change; no report found.
workaround: Leave the kind out, or write TriggerAuthentication.
symptoms:
  - 'authenticationRef.kind: Unsupported value: ""'

steps:
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {key: made-up}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: {name: login}
      spec:
        secretTargetRef:
          - {parameter: apiKey, name: login, key: key}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1", authMode: apiKey}
            authenticationRef: {name: login, kind: ""}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.20"
    outcome: rejected
    reason: refused-by-schema
    symptom: 'authenticationRef.kind: Unsupported value: ""'
    cause: 2.20.0 added the list to the CRD.
