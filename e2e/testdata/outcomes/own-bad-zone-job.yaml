title: A ScaledJob whose second trigger fails, beside an absent server
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
        pollingInterval: 3600
        triggers:
          - {type: prometheus, metadata: {serverAddress: "http://prometheus.invalid", metricName: jobs, query: sum(jobs), threshold: "10"}}
          - {type: cron, metadata: {timezone: Europe/Londn, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}}
want: created
