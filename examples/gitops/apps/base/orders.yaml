apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders}
    spec:
      containers:
        - name: orders
          image: example.com/orders:${ORDERS_TAG}
          command: [sh, -c, 'exec orders --id "${HOSTNAME}"']
