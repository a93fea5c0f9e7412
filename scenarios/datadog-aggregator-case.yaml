title: A datadog trigger spells its queryAggregator with a capital
source: https://github.com/kedacore/keda/pull/6552
foundBy: explore
cause: >-
  The scaler used to put the word into lower case before it checked it. The declarative parser
  compares it as it is. The link is to that change; no report found.
workaround: Write average or max in lower case.
triggers: [datadog]
patterns:
  - 'parameter "queryAggregator" value "(Average|AVERAGE|Max|MAX)" must be one of'
requires: {keda: ">=2.8"}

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
          - {parameter: appKey, name: login, key: key}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: datadog
            metadata: {query: "sum:jobs.waiting{host:app.${STAND_IN}}", queryValue: "2", queryAggregator: Average}
            authenticationRef: {name: login}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.18"
    outcome: error
    reason: reconcile-fails
    symptom: parameter "queryAggregator" value "Average" must be one of
    cause: 2.18.0 moved the scaler to the declarative parser.
