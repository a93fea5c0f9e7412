apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sound}
spec:
  scaleTargetRef: {name: sound}
  triggers:
    - type: cron
      metadata: {timezone: UTC, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "2"}
---
# KEDA 2.12's operator panics on a unit that Kubernetes does not have.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: crasher}
spec:
  scaleTargetRef: {name: crasher}
  minReplicaCount: 1
  triggers:
    - type: memory
      metricType: AverageValue
      metadata: {value: 512MB}
