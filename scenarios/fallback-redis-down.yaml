title: Redis answers, and then goes down
problem: fallback-never-starts
requires: {keda: ">=2.17"} # Before that, a race decides.

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        pollingInterval: 1
        fallback: {failureThreshold: 1, replicas: 4}
        triggers:
          - type: redis
            metricType: AverageValue
            metadata: {address: "redis.${STAND_IN}:6379", listName: jobs, listLength: "1"}
  - metric: 2
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.17"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 2, not 4
    cause: 2.17.0 left the fallback to the HPA (kedacore/keda#6520).
