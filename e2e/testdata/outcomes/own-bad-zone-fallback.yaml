title: A fallback that hides a failing trigger at once
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        fallback: {failureThreshold: 0, replicas: 2}
        triggers:
          - {type: cron, metricType: AverageValue, metadata: {timezone: Europe/Londn, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}}
want: created
