apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {name: web}
  triggers:
    - type: kafka
      metadata: {bootstrapServers: "kafka.shop:9092", consumerGroup: web, topic: orders}
      authenticationRef: {kind: ClusterTriggerAuthentication, name: kafka}
---
apiVersion: keda.sh/v1alpha1
kind: ClusterTriggerAuthentication
metadata: {name: kafka}
spec:
  secretTargetRef: [{parameter: tls, name: kafka, key: tls}]
---
apiVersion: v1
kind: Secret
metadata: {name: kafka, namespace: keda}
stringData: {tls: disable}
