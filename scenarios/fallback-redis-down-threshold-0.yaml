title: Redis goes down, and failureThreshold is 0
problem: fallback-never-starts
requires: {keda: ">=2.19"} # Before that, a race decides.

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
        fallback: {failureThreshold: 0, replicas: 4}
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
