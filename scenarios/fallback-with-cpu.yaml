title: A fallback on a ScaledObject with a cpu and a prometheus trigger
source: https://github.com/kedacore/keda/pull/6346
cause: >-
  Fallback covers the external trigger and never the cpu one. The webhook of KEDA 2.14 to 2.16
  logs an error for any cpu or memory trigger beside a fallback, and admits the object.
workaround: >-
  None is needed while there is an external trigger: the log line is harmless. Without one, remove
  the fallback, which can never act.
triggers: [cpu, memory]
symptoms:
  - fallback it is not supported by the CPU & memory scalers
requires: {keda: ">=2.7"} # for metricType

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        fallback: {failureThreshold: 3, replicas: 4}
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
          - type: prometheus
            metricType: AverageValue
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: backlog, query: backlog, threshold: "5"}

want: created
wantReason: hpa-created
