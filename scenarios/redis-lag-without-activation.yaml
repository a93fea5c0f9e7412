title: A redis-streams trigger has a lagCount, and no activationLagCount
source: https://github.com/kedacore/keda/issues/6478
foundBy: explore
cause: The scaler demands activationLagCount beside lagCount, although that has a default of 0.
workaround: 'Add activationLagCount: "0". In 2.16 it must be 1 or more.'
triggers: [redis-streams, redis-cluster-streams, redis-sentinel-streams]
symptoms:
  - activationLagCount required for Redis lag
requires: {keda: ">=2.11"} # for lagCount

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: redis-streams
            metadata: {address: "redis.${STAND_IN}:6379", stream: jobs, consumerGroup: app, lagCount: "7"}

want: created
wantReason: hpa-created
known:
  - keda: "<2.17"
    outcome: error
    reason: reconcile-fails
    symptom: activationLagCount required for Redis lag
    cause: Fixed in 2.17.0.
