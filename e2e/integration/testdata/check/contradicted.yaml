apiVersion: v1
kind: Secret
metadata: {name: redis}
stringData: {password: only-a-test}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: invoices}
spec:
  selector: {matchLabels: {app: invoices}}
  template:
    metadata: {labels: {app: invoices}}
    spec: {containers: [{name: app, image: app}]}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: sound}
spec:
  secretTargetRef: [{parameter: password, name: redis, key: password}]
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: stale}
spec:
  secretTargetRef: [{parameter: password, name: redis, key: pass}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: sound}
spec:
  scaleTargetRef: {name: orders}
  triggers:
    - type: redis
      metadata: {address: "redis.shop.svc:6379", listName: sound, listLength: "5"}
      authenticationRef: {name: sound}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: wrong-key}
spec:
  scaleTargetRef: {name: mails}
  triggers:
    - type: redis
      metadata: {address: "redis.shop.svc:6379", listName: wrong-key}
      authenticationRef: {name: stale}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: wrong-target}
spec:
  scaleTargetRef: {name: invoicse}
  triggers:
    - type: redis
      metadata: {address: "redis.shop.svc:6379", listName: wrong-target}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: slip}
spec:
  scaleTargetRef: {name: reports}
  triggers:
    - type: redis
      metadata: {address: "redis.shop.svc:6379", listName: slip, listLenght: "5"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: unknown-field}
spec:
  scaleTargetRef: {name: uploads}
  maxReplicas: 5
  triggers:
    - type: redis
      metadata: {address: "redis.shop.svc:6379", listName: unknown-field}
