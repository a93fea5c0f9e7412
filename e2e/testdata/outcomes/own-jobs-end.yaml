title: One Job succeeds and one fails, and the queue is empty by then
steps:
  - metric: 0
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          backoffLimit: 0
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 2
        pollingInterval: 2
        failedJobsHistoryLimit: 0
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 2
  - expect: {kind: Pod, count: 2}
  - metric: 0
  - {pods: fail, pod: 2}
  - pods: succeed
  - expect: {kind: Job, count: 1}
  - expect: {kind: Job, fields: {status.succeeded: 1}}
want: created
