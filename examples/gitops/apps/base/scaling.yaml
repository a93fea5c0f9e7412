apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: broker
spec:
  secretTargetRef:
    - {parameter: host, name: broker, key: url}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: orders
spec:
  scaleTargetRef:
    name: orders
  maxReplicaCount: ${MAX_REPLICAS:=5}
  triggers:
    - type: rabbitmq
      metadata:
        queueName: orders-${REGION}
        mode: QueueLength
        value: "10"
      authenticationRef:
        name: broker
