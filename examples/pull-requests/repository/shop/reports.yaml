apiVersion: apps/v1
kind: Deployment
metadata:
  name: reports
spec:
  selector:
    matchLabels: {app: reports}
  template:
    metadata:
      labels: {app: reports}
    spec:
      containers:
        - name: reports
          image: example.com/reports:1.4.0
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: reports
spec:
  scaleTargetRef:
    name: reports
  maxReplicaCount: 3
  triggers:
    - type: cron
      metadata:
        timezone: Europe/Vienna
        start: 0 7 * * 1-5
        end: 0 21 * * 1-5
        desiredReplicas: "3"
