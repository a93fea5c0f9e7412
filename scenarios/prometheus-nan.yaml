title: A Prometheus query gives NaN, as for 0 divided by 0
source: https://github.com/kedacore/keda/issues/7475
cause: >-
  KEDA takes NaN for a value, and not for a failure. If it reached the HPA as a negative number,
  Kubernetes 1.34 would scale to the maximum. In the releases that were run it arrives as 0.
workaround: >-
  Have the query give a number in that case too, for example by dividing by clamp_min of the
  divisor.
requires: {keda: ">=2.8"}

steps:
  - metric: NaN
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        triggers:
          - type: prometheus
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}

want: created
wantReason: hpa-created
