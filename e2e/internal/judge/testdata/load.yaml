# KEDA fills in restartPolicy: OnFailure, which Kubernetes refuses beside a podFailurePolicy from 1.26.
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: jobs-refused}
spec:
  maxReplicaCount: 5
  jobTargetRef:
    podFailurePolicy:
      rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]
    template: {spec: {containers: [{name: main, image: worker}]}}
  triggers:
    - {type: redis, metadata: {address: "redis.cache:6379", listName: orders, listLength: "5"}}
---
# The same Job is sound with a restartPolicy of its own.
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: jobs-admitted}
spec:
  maxReplicaCount: 5
  jobTargetRef:
    podFailurePolicy:
      rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]
    template: {spec: {restartPolicy: Never, containers: [{name: main, image: worker}]}}
  triggers:
    - {type: redis, metadata: {address: "redis.cache:6379", listName: orders, listLength: "5"}}
---
# Its minimum asks for a Job before there is any load.
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: jobs-refused-at-once}
spec:
  maxReplicaCount: 5
  minReplicaCount: 1
  jobTargetRef:
    podFailurePolicy:
      rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]
    template: {spec: {containers: [{name: main, image: worker}]}}
  triggers:
    - {type: redis, metadata: {address: "redis.cache:6379", listName: orders, listLength: "5"}}
---
# The input lacks the Secret, so the password is made up.
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: jobs-refused-made-up}
spec:
  maxReplicaCount: 5
  jobTargetRef:
    podFailurePolicy:
      rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]
    template: {spec: {containers: [{name: main, image: worker}]}}
  triggers:
    - {type: redis, metadata: {address: "redis.cache:6379", listName: orders, listLength: "5"}, authenticationRef: {name: redis}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: redis}
spec:
  secretTargetRef: [{parameter: password, name: redis, key: password}]
---
# These scalers connect as they are built, and KEDA 2.20 then stops counting their failures.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-redis}
spec:
  scaleTargetRef: {name: fallback-redis}
  fallback: {failureThreshold: 3, replicas: 5}
  triggers:
    - {type: redis, metadata: {address: "redis.cache:6379", listName: orders, listLength: "5"}}
---
# So does this one.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-kafka}
spec:
  scaleTargetRef: {name: fallback-kafka}
  fallback: {failureThreshold: 3, replicas: 5}
  triggers:
    - {type: kafka, metadata: {bootstrapServers: "kafka.kafka:9092", consumerGroup: orders, topic: orders, lagThreshold: "5"}}
---
# At its maximum, the count does not show whether the fallback has started.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-redis-at-maximum}
spec:
  scaleTargetRef: {name: fallback-redis-at-maximum}
  maxReplicaCount: 12
  fallback: {failureThreshold: 3, replicas: 12}
  triggers:
    - {type: redis, metadata: {address: "redis.cache:6379", listName: orders, listLength: "5"}}
---
# Keeping the count is all that this fallback asks for.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-redis-current}
spec:
  scaleTargetRef: {name: fallback-redis-current}
  fallback: {failureThreshold: 3, replicas: 5, behavior: currentReplicas}
  triggers:
    - {type: redis, metadata: {address: "redis.cache:6379", listName: orders, listLength: "5"}}
---
# This scaler's fallback starts.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-prometheus}
spec:
  scaleTargetRef: {name: fallback-prometheus}
  fallback: {failureThreshold: 3, replicas: 5}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
---
# It starts here too, but changes nothing.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-equal}
spec:
  scaleTargetRef: {name: fallback-equal}
  fallback: {failureThreshold: 3, replicas: 12}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
---
# Its behavior keeps the higher count.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-if-higher}
spec:
  scaleTargetRef: {name: fallback-if-higher}
  fallback: {failureThreshold: 3, replicas: 5, behavior: currentReplicasIfHigher}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
---
# Releases differ in how they fall back to zero.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-zero}
spec:
  scaleTargetRef: {name: fallback-zero}
  fallback: {failureThreshold: 3, replicas: 0}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
---
# Older releases have no fallback for a metric of type Value.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-value}
spec:
  scaleTargetRef: {name: fallback-value}
  maxReplicaCount: 8
  fallback: {failureThreshold: 3, replicas: 5}
  triggers:
    - {type: prometheus, metricType: Value, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
---
# KEDA counts the failures of each trigger by themselves.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-two-triggers}
spec:
  scaleTargetRef: {name: fallback-two-triggers}
  fallback: {failureThreshold: 3, replicas: 5}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: retries, query: "sum(retries)", threshold: "5"}}
---
# Cached metrics keep setting KEDA's count back.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-cached}
spec:
  scaleTargetRef: {name: fallback-cached}
  fallback: {failureThreshold: 3, replicas: 5}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}, useCachedMetrics: true}
---
# No load step can wait for this threshold.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-patient}
spec:
  scaleTargetRef: {name: fallback-patient}
  fallback: {failureThreshold: 1000, replicas: 3}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
---
# With no fallback, the count is held.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: no-fallback}
spec:
  scaleTargetRef: {name: no-fallback}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
---
# A selector need not be a list of labels.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: selector-in}
spec:
  scaleTargetRef: {name: selector-in}
  triggers:
    - {type: kubernetes-workload, metadata: {podSelector: "app in (a,b)", value: "5"}}
---
# No pod can match both selectors.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: selector-two}
spec:
  scaleTargetRef: {name: selector-two}
  triggers:
    - {type: kubernetes-workload, metadata: {podSelector: "app=a,!canary", value: "5"}}
    - {type: kubernetes-workload, metadata: {podSelector: "app notin (a),tier", value: "5"}}
---
# No pod can match this selector at all.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: selector-empty}
spec:
  scaleTargetRef: {name: selector-empty}
  triggers:
    - {type: kubernetes-workload, metadata: {podSelector: "app=a,app=b", value: "5"}}
---
# A trigger with no stand-in leaves every step without a count.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: unread}
spec:
  scaleTargetRef: {name: unread}
  triggers:
    - {type: prometheus, metricType: AverageValue, metadata: {serverAddress: "http://prometheus.monitoring:9090", metricName: backlog, query: "sum(backlog)", threshold: "5"}}
    - {type: graphite, metadata: {serverAddress: "http://graphite.shop", metricName: jobs, query: jobs, queryTime: -1Minutes, threshold: "7"}}
