# A small application, partly dumped from a cluster. Every secret holds the word "canary".
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
  namespace: shop
  uid: 7d0e4f0c-58a1-4a53-9d0e-0a6c3c1f2b11
  resourceVersion: "81234"
  generation: 4
  creationTimestamp: "2024-03-01T09:00:00Z"
  finalizers: [finalizer.keda.sh]
  ownerReferences:
    - {apiVersion: example.com/v1, kind: Release, name: shop, uid: 0b7c1a52-1111-4222-8333-944455556666}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 1
  triggers:
    - type: cpu
      metricType: Utilization
      metadata: {value: "60"}
status:
  hpaName: keda-hpa-web
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: keda-hpa-web
  namespace: shop
  ownerReferences:
    - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: web, uid: 7d0e4f0c-58a1-4a53-9d0e-0a6c3c1f2b11}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 100
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, resourceVersion: "81230"}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: shop.example/web:1.4
          resources:
            requests: {cpu: 250m}
          envFrom:
            - secretRef: {name: kept-elsewhere}
status: {replicas: 3}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  ports: [{port: 80}]
---
# The same name in another namespace, where the target has no cpu request.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: staging}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 1
  triggers:
    - type: cpu
      metricType: Utilization
      metadata: {value: "60"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: staging}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: "shop.example/web:1.5"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: rollout, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: checkout}
  triggers:
    - type: prometheus
      authenticationRef: {name: metrics, kind: ClusterTriggerAuthentication}
      metadata:
        serverAddress: http://prometheus.example:9090
        metricName: requests
        query: sum(rate(requests{route="$${route}"}[1m]))
        threshold: "100"
        authModes: bearer
---
apiVersion: keda.sh/v1alpha1
kind: ClusterTriggerAuthentication
metadata: {name: metrics}
spec:
  secretTargetRef:
    - {parameter: bearerToken, name: metrics, key: token}
---
apiVersion: v1
kind: Secret
metadata: {name: metrics, namespace: keda}
data: {token: Y2FuYXJ5LXRva2Vu}
---
# The URL is malformed, so KEDA's error repeats it.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: bad-url, namespace: shop}
spec:
  scaleTargetRef: {kind: StatefulSet, name: mailer}
  triggers:
    - type: rabbitmq
      metadata: {host: "amqp://mailer:canary-in-url@mq.example:port/", queueName: mail, mode: QueueLength, value: "20"}
---
# The Secret's value is neither enable nor disable, so KEDA's error repeats it.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: bad-secret, namespace: shop}
spec:
  scaleTargetRef: {name: indexer}
  triggers:
    - type: kafka
      authenticationRef: {name: kafka}
      metadata: {bootstrapServers: "kafka.example:9092", consumerGroup: indexer, topic: products}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: kafka, namespace: shop}
spec:
  secretTargetRef:
    - {parameter: tls, name: kafka, key: tls}
---
apiVersion: v1
kind: Secret
metadata: {name: kafka, namespace: shop}
stringData: {tls: canary-in-secret}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: report, namespace: shop}
spec:
  jobTargetRef:
    template:
      spec:
        restartPolicy: Never
        containers:
          - name: report
            image: shop.example/report:2
            env:
              - name: TOKEN
                valueFrom:
                  secretKeyRef: {name: kept-elsewhere, key: token}
  triggers:
    - type: cron
      metadata: {timezone: UTC, start: "0 6 * * *", end: "0 7 * * *", desiredReplicas: "1"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: paused
  namespace: shop
  annotations: {autoscaling.keda.sh/paused-replicas: "0"}
spec:
  scaleTargetRef: {name: legacy}
  triggers:
    - type: cron
      metadata: {timezone: UTC, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "2"}
