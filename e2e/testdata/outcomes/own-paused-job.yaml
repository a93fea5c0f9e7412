title: A ScaledJob that is marked as paused
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app, annotations: {autoscaling.keda.sh/paused: "true"}}
      spec:
        jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
        triggers:
          - {type: cron, metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}}
want: no-hpa
