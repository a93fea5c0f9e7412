# Frozen: every later version must read this file, with the same meaning. Add files; never edit it.
formatVersion: 1
title: Every key of format 1
source: https://example.com/report
cause: The cause.
workaround: The workaround.
symptoms: [first words, second words]
requires: {kubernetes: 1.21-1.30, keda: ">=2.7"}
alone: true
subject: app
steps:
  - apply: &app
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        values:
          - ${NAMESPACE}
          - ${METRIC_SERVER}/api/v1/query
          - ${CRON-30m}
          - ${TIME+2h}
          - $${HOME}
    dryRun: true
    mayBeRejected: true
  - apply: *app
  - apply: {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, metadata: {name: other}}
  - restart: operator
  - scale: 0
  - metric: 2.50
  - metric: fail
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields: {spec.maxReplicas: 5, spec.behavior: null}
  - expect: {apiVersion: batch/v1, kind: Job, count: 0}
  - delete: {apiVersion: v1, kind: Service, name: web}
  - delete: {kind: ScaledJob, name: other}
  - expect: {kind: Secret, name: token, absent: true}
want: created
known:
  - {kubernetes: 1.30, keda: <2.13, outcome: loop, cause: The range's cause.}
