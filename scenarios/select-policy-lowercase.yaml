title: A behavior's selectPolicy is written in lower case
source: https://github.com/kedacore/keda/pull/805
foundBy: explore
cause: >-
  KEDA hands the behavior to the HPA unchecked, and its CRD admits any word there. The API server
  then refuses the HPA. The link is to the change that added the field; no report found.
workaround: Write Max, Min or Disabled.
symptoms:
  - 'selectPolicy: Unsupported value'

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {selectPolicy: min}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}

want: rejected
wantReason: [refused-by-webhook, refused-by-schema]
known:
  - outcome: error
    reason: reconcile-fails
    symptom: 'selectPolicy: Unsupported value'
    cause: No release checks it.
