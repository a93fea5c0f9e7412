title: A time zone that does not exist, polled once an hour
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        pollingInterval: 3600
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "60"}}
          - {type: cron, metadata: {timezone: Europe/Londn, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}}
want: created
