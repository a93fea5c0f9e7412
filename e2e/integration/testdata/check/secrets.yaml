# Ordinary slips that make KEDA quote a secret, or a part of one. Every secret holds the word "walrus".
# The header has a colon where KEDA wants an equals sign.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: header, namespace: leaks}
spec:
  scaleTargetRef: {name: header}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.invalid/?key=walrusInQuery
        query: up
        threshold: "1"
        customHeaders: "X-Auth-Key=walrusInHeader,Authorization: Bearer walrusToken0001"
---
# The driver masks the password up to its first @.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: half-masked, namespace: leaks}
spec:
  scaleTargetRef: {name: half-masked}
  triggers:
    - type: postgresql
      metadata: {query: select 1, targetQueryValue: "1"}
      authenticationRef: {name: half-masked}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: half-masked, namespace: leaks}
spec:
  secretTargetRef: [{parameter: connection, name: database, key: broken}]
---
# Nothing is wrong here, and the disguise must add no fault.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sound, namespace: leaks}
spec:
  scaleTargetRef: {name: sound}
  triggers:
    - type: postgresql
      metadata: {query: select 1, targetQueryValue: "1"}
      authenticationRef: {name: sound}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: sound, namespace: leaks}
spec:
  secretTargetRef: [{parameter: connection, name: database, key: sound}]
---
apiVersion: v1
kind: Secret
metadata: {name: database, namespace: leaks}
stringData:
  broken: postgres://app:walrusHead|@walrusTail@db.invalid:5432/shop
  sound: postgres://walrusUser:walrus%40Word@walrus.invalid:6543/shop?sslmode=verify-full&connect_timeout=5
---
# The password's slash ends the host, so the parser quotes what stands before it as a port.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: cut, namespace: leaks}
spec:
  scaleTargetRef: {name: cut}
  triggers:
    - type: rabbitmq
      metadata: {hostFromEnv: BROKER, queueName: jobs, mode: QueueLength, value: "20"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cut, namespace: leaks}
spec:
  selector: {matchLabels: {app: cut}}
  template:
    metadata: {labels: {app: cut}}
    spec:
      containers:
        - name: main
          image: registry.k8s.io/pause:3.9
          args: [--token, walrusInArgument]
          env:
            - {name: LOGIN, value: walrusBefore/walrusAfter}
            - {name: BROKER, value: "amqp://app:$(LOGIN)@mq.invalid/"}
---
# The test adds the Secret `generated`, with a very long value and a client certificate.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: long, namespace: leaks}
spec:
  scaleTargetRef: {name: long}
  triggers:
    - type: rabbitmq
      metadata: {queueName: jobs, mode: QueueLength, value: "20"}
      authenticationRef: {name: long}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: long, namespace: leaks}
spec:
  secretTargetRef: [{parameter: host, name: generated, key: long}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: certificate, namespace: leaks}
spec:
  scaleTargetRef: {name: certificate}
  triggers:
    - type: kafka
      metadata: {bootstrapServers: "kafka.invalid:9093", consumerGroup: billing, topic: invoices}
      authenticationRef: {name: certificate}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: certificate, namespace: leaks}
spec:
  secretTargetRef:
    - {parameter: tls, name: generated, key: tls}
    - {parameter: cert, name: generated, key: cert}
    - {parameter: key, name: generated, key: key}
    - {parameter: keyPassword, name: generated, key: password}
---
# Nothing consults this Secret, so its words must not vanish from messages.
apiVersion: v1
kind: Secret
metadata: {name: unrelated, namespace: leaks}
stringData: {access: read, state: refused}
---
# Nothing plays a server on loopback, so the tool has to explain itself with the word "read".
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: absent, namespace: leaks}
spec:
  scaleTargetRef: {name: absent}
  triggers: [{type: redis, metadata: {address: "127.0.0.1:1", listName: jobs}}]
