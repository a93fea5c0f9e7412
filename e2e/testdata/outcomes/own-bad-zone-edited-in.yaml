title: A sound trigger that an edit breaks
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
        triggers:
          - {type: cron, metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
        triggers:
          - {type: cron, metadata: {timezone: Europe/Londn, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}}
want: created
