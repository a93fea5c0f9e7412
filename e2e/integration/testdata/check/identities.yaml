# Each object that works has a target of 5.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: operator}
spec: {podIdentity: {provider: aws}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: workload}
spec: {podIdentity: {provider: aws, identityOwner: workload}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: role}
spec: {podIdentity: {provider: aws, roleArn: "arn:aws:iam::123456789012:role/orders"}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: placeholder}
spec: {podIdentity: {provider: aws, roleArn: "arn:aws:iam::ACCOUNT_ID:role/orders"}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: eks}
spec: {podIdentity: {provider: aws-eks}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: azure}
spec: {podIdentity: {provider: azure-workload}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: google}
spec: {podIdentity: {provider: gcp}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: role-in-secret}
spec: {secretTargetRef: [{parameter: awsRoleArn, name: role, key: value}]}
---
apiVersion: v1
kind: Secret
metadata: {name: role}
stringData: {value: "arn:aws:iam::123456789012:role/orders"}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: google-key}
spec: {secretTargetRef: [{parameter: GoogleApplicationCredentials, name: google-key, key: value}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-operator}
spec:
  scaleTargetRef: {name: aws-operator}
  triggers:
    - type: aws-sqs-queue
      metadata: {queueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", awsRegion: eu-west-1, queueLength: "5"}
      authenticationRef: {name: operator}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-workload}
spec:
  scaleTargetRef: {name: aws-workload}
  triggers:
    - type: aws-sqs-queue
      metadata: {queueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", awsRegion: eu-west-1, queueLength: "5"}
      authenticationRef: {name: workload}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-role}
spec:
  scaleTargetRef: {name: aws-role}
  triggers:
    - type: aws-sqs-queue
      metadata: {queueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", awsRegion: eu-west-1, queueLength: "5"}
      authenticationRef: {name: role}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-eks}
spec:
  scaleTargetRef: {name: aws-eks}
  triggers:
    - type: aws-sqs-queue
      metadata: {queueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", awsRegion: eu-west-1, queueLength: "5"}
      authenticationRef: {name: eks}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-identity-owner}
spec:
  scaleTargetRef: {name: aws-identity-owner}
  triggers:
    - type: aws-sqs-queue
      metadata: {queueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", awsRegion: eu-west-1, queueLength: "5", identityOwner: operator}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-role-in-secret}
spec:
  scaleTargetRef: {name: aws-role-in-secret}
  triggers:
    - type: aws-sqs-queue
      metadata: {queueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", awsRegion: eu-west-1, queueLength: "5"}
      authenticationRef: {name: role-in-secret}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-prometheus}
spec:
  scaleTargetRef: {name: aws-prometheus}
  triggers:
    - type: prometheus
      metadata: {serverAddress: "https://aps-workspaces.eu-west-1.amazonaws.com/workspaces/ws-1", query: sum(jobs), threshold: "5", awsRegion: eu-west-1}
      authenticationRef: {name: operator}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-kafka}
spec:
  scaleTargetRef: {name: aws-kafka}
  triggers:
    - type: kafka
      metadata: {bootstrapServers: "b-1.msk.example.com:9098", consumerGroup: a, topic: orders, lagThreshold: "5", tls: enable, sasl: oauthbearer, saslTokenProvider: aws_msk_iam, awsRegion: eu-west-1}
      authenticationRef: {name: operator}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: aws-apache-kafka}
spec:
  scaleTargetRef: {name: aws-apache-kafka}
  triggers:
    - type: apache-kafka
      metadata: {bootstrapServers: "b-1.msk.example.com:9098", consumerGroup: b, topic: orders, lagThreshold: "5", tls: enable, sasl: aws_msk_iam, awsRegion: eu-west-1}
      authenticationRef: {name: operator}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: azure-queue}
spec:
  scaleTargetRef: {name: azure-queue}
  triggers:
    - type: azure-queue
      metadata: {accountName: shop, queueName: orders, queueLength: "5"}
      authenticationRef: {name: azure}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: azure-servicebus}
spec:
  scaleTargetRef: {name: azure-servicebus}
  triggers:
    - type: azure-servicebus
      metadata: {namespace: shop, queueName: orders, messageCount: "5"}
      authenticationRef: {name: azure}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: azure-prometheus}
spec:
  scaleTargetRef: {name: azure-prometheus}
  triggers:
    - type: prometheus
      metadata: {serverAddress: "https://shop.westeurope.prometheus.monitor.azure.com", query: sum(jobs), threshold: "5"}
      authenticationRef: {name: azure}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: azure-rabbitmq}
spec:
  scaleTargetRef: {name: azure-rabbitmq}
  triggers:
    - type: rabbitmq
      metadata: {host: "https://rabbit.example.com", queueName: orders, mode: QueueLength, value: "5", workloadIdentityResource: "api://rabbit"}
      authenticationRef: {name: azure}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: google-pubsub}
spec:
  scaleTargetRef: {name: google-pubsub}
  triggers:
    - type: gcp-pubsub
      metadata: {subscriptionName: orders, mode: SubscriptionSize, value: "5"}
      authenticationRef: {name: google}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: google-key}
spec:
  scaleTargetRef: {name: google-key}
  triggers:
    - type: gcp-pubsub
      metadata: {subscriptionName: projects/shop/subscriptions/mails, mode: SubscriptionSize, value: "5"}
      authenticationRef: {name: google-key}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: google-prometheus}
spec:
  scaleTargetRef: {name: google-prometheus}
  triggers:
    - type: prometheus
      metadata: {serverAddress: "https://monitoring.example.com/v1/projects/shop/location/global/prometheus", query: sum(jobs), threshold: "5"}
      authenticationRef: {name: google}
---
# These two could work in no cloud.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: wrong-cloud}
spec:
  scaleTargetRef: {name: wrong-cloud}
  triggers:
    - type: aws-sqs-queue
      metadata: {queueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", awsRegion: eu-west-1, queueLength: "5"}
      authenticationRef: {name: google}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: wrong-role}
spec:
  scaleTargetRef: {name: wrong-role}
  triggers:
    - type: aws-sqs-queue
      metadata: {queueURL: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders", awsRegion: eu-west-1, queueLength: "5"}
      authenticationRef: {name: placeholder}
