# Triggers whose servers are not there: loopback gets no stand-in. The TriggerAuthentication `absent` is not in the input.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: kafka}
spec:
  scaleTargetRef: {name: kafka}
  triggers:
    - type: kafka
      metadata: {bootstrapServers: "127.0.0.1:9092", consumerGroup: billing, topic: invoices}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: postgresql}
spec:
  scaleTargetRef: {name: postgresql}
  triggers:
    - type: postgresql
      metadata: {host: 127.0.0.1, port: "5432", userName: app, passwordFromEnv: PASSWORD, dbName: shop, sslmode: disable, query: SELECT 1, targetQueryValue: "1"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: mysql}
spec:
  scaleTargetRef: {name: mysql}
  triggers:
    - type: mysql
      authenticationRef: {name: absent}
      metadata: {host: 127.0.0.1, port: "3306", username: app, dbName: shop, query: SELECT 1, queryValue: "4"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: mongodb}
spec:
  scaleTargetRef: {name: mongodb}
  triggers:
    - type: mongodb
      authenticationRef: {name: absent}
      metadata: {dbName: shop, collection: jobs, query: "{}", queryValue: "1"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: redis}
spec:
  scaleTargetRef: {name: redis}
  triggers:
    - type: redis
      metadata: {address: "127.0.0.1:6379", listName: jobs, listLength: "5"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: rabbitmq}
spec:
  scaleTargetRef: {name: rabbitmq}
  triggers:
    - type: rabbitmq
      metadata: {host: "amqp://app:canary-in-url@127.0.0.1/", queueName: jobs, mode: QueueLength, value: "20"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: external}
spec:
  scaleTargetRef: {name: external}
  triggers:
    - type: external
      metadata: {scalerAddress: "127.0.0.1:9090"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sqs}
spec:
  scaleTargetRef: {name: sqs}
  triggers:
    - type: aws-sqs-queue
      authenticationRef: {name: absent}
      metadata: {queueURL: "https://sqs.example/1/jobs", awsRegion: eu-west-1}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: service-bus}
spec:
  scaleTargetRef: {name: service-bus}
  triggers:
    - type: azure-servicebus
      metadata: {queueName: jobs, connectionFromEnv: BUS}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: metrics-api}
spec:
  scaleTargetRef: {name: metrics-api}
  triggers:
    - type: metrics-api
      metadata: {url: "http://127.0.0.1/load", valueLocation: load, targetValue: "8"}
---
# A true fault beside a missing credential.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: no-query}
spec:
  scaleTargetRef: {name: no-query}
  triggers:
    - type: postgresql
      authenticationRef: {name: absent}
      metadata: {targetQueryValue: "1"}
