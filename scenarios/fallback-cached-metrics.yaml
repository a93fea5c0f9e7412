title: The server of a trigger with useCachedMetrics fails, and there is a fallback
source: https://github.com/kedacore/keda/issues/7239
foundBy: explore
cause: >-
  A poll stores the fallback's value in the cache as if it had been read. The HPA's next read of it
  counts as a success, which sets the failures back to 0 and ends the fallback, until the polls have
  passed the threshold again. The link is to the report whose fix brought this; no report found.
workaround: Leave useCachedMetrics out where there is a fallback.
requires: {keda: ">=2.17"} # before that a poll sets the condition at the first failure, so it flaps without the cache too

steps:
  - metric: 5
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        # If a poll overlaps the HPA's read, it can overwrite the reset, and the fallback then stays
        # by luck. On a busy machine, one second leaves too little room between the two.
        pollingInterval: 2
        fallback: {failureThreshold: 3, replicas: 3}
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            metricType: AverageValue
            useCachedMetrics: true
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 5}}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}
  - expect: {kind: ScaledObject, name: app, fields: {'status.conditions[?(@.type=="Fallback")].status': "True"}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.19"
    outcome: wrong
    reason: flapping
    symptom: between status.conditions[?(@.type=="Fallback")].status
    cause: From 2.19.0 the Fallback condition goes back and forth while the server fails. The replicas stay.
