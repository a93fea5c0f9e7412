title: A server-side dry run of a ScaledObject whose target does not exist yet
source: https://github.com/kedacore/keda/issues/5306
cause: >-
  For a cpu or memory trigger the webhook reads the target's requests. In the dry run of a first
  install, the target has not been stored.
workaround: Create the target before the dry run, or use a client-side dry run.
triggers: [cpu, memory]

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: planned}
      spec:
        scaleTargetRef: {name: planned}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
    dryRun: true
  # A dry run leaves nothing behind, so a real object gives the outcome.
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.10, <2.13"
    outcome: rejected
    reason: refused-by-webhook
    symptom: Deployment.apps "planned" not found
    cause: >-
      The webhook came in 2.10.0 (kedacore/keda#3755), and skips this check in a dry run from
      2.13.0 (kedacore/keda#5306).
