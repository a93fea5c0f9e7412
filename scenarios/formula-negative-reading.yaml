title: A formula adds 5 to a trigger that reports -3
source: https://github.com/kedacore/keda/issues/7880
cause: >-
  Each trigger's value is raised to zero before the formula sees it. Upstream intends that for the
  HPA's sake, but a formula that uses the sign now gives another count.
workaround: Do the arithmetic in the query, so that no trigger reports less than zero.
requires: {keda: ">=2.12"}

steps:
  - metric: -3
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        advanced:
          scalingModifiers: {formula: delta + 5, target: "1"}
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: prometheus
            name: delta
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.20.2"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 5, not 2
    cause: From 2.20.2 the formula gives 5.
