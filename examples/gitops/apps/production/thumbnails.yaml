apiVersion: apps/v1
kind: Deployment
metadata:
  name: thumbnails
spec:
  selector:
    matchLabels: {app: thumbnails}
  template:
    metadata:
      labels: {app: thumbnails}
    spec:
      containers:
        - name: thumbnails
          image: example.com/thumbnails:1.0.0
---
# KEDA reads the queue with the IAM role of its operator.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: operator-role
spec:
  podIdentity:
    provider: aws
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: thumbnails
spec:
  scaleTargetRef:
    name: thumbnails
  maxReplicaCount: 20
  triggers:
    - type: aws-sqs-queue
      metadata:
        queueURL: https://sqs.eu-west-1.amazonaws.com/111122223333/uploads
        awsRegion: eu-west-1
        queueLength: "25"
      authenticationRef:
        name: operator-role
