# The cpu trigger hides the other at every load that they share.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: masked}
spec:
  scaleTargetRef: {name: masked}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
    - {type: prometheus, metadata: {serverAddress: "http://prometheus.monitoring", query: sum(requests), threshold: "100000"}}
    - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
---
# It reads the same query, and wants other loads of it.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: ratio}
spec:
  scaleTargetRef: {name: ratio}
  minReplicaCount: 1
  maxReplicaCount: 10
  advanced: {scalingModifiers: {formula: backlog / (rate + 1), target: "2"}}
  triggers:
    - {type: prometheus, name: backlog, metadata: {serverAddress: "http://prometheus.monitoring", query: sum(backlog), threshold: "1"}}
    - {type: prometheus, name: rate, metadata: {serverAddress: "http://prometheus.monitoring", query: sum(requests), threshold: "1"}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: one-server}
spec:
  scaleTargetRef: {name: one-server}
  maxReplicaCount: 10
  triggers:
    - {type: rabbitmq, metadata: {host: "http://mq.shop/", queueName: jobs, mode: QueueLength, value: "100", activationValue: "50"}}
    - {type: rabbitmq, metadata: {host: "http://mq.shop/", queueName: jobs, mode: MessageRate, value: "2"}}
    - {type: metrics-api, metadata: {url: "http://api.shop/", valueLocation: large, targetValue: "1000", activationTargetValue: "500"}}
    - {type: metrics-api, metadata: {url: "http://api.shop/", valueLocation: small, targetValue: "1"}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: abrupt}
spec:
  maxReplicaCount: 3
  jobTargetRef: {template: {spec: {containers: [{name: work, image: work}]}}}
  triggers:
    - {type: redis, metadata: {address: "redis.shop:6379", listName: abrupt}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: gradual}
spec:
  rollout: {strategy: gradual}
  maxReplicaCount: 3
  jobTargetRef: {template: {spec: {containers: [{name: work, image: work}]}}}
  triggers:
    - {type: redis, metadata: {address: "redis.shop:6379", listName: gradual}}
