# The manifests of the example in the README.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 1
  triggers:
    - type: cpu
      metadata: {type: Utilization, value: "60"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: reports, namespace: shop}
spec:
  scaleTargetRef: {name: reports}
  triggers:
    - type: cron
      metadata: {timezone: Europe/Berlin, start: "0 6 * * 1-5", end: "0 20 * * 1-5", desiredReplicas: "2"}
