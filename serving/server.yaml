apiVersion: v1
kind: Service
metadata:
  name: plaudit
spec:
  selector: {app: plaudit}
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plaudit
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: plaudit}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plaudit
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app: plaudit}
  template:
    metadata:
      labels: {app: plaudit}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: plaudit
          image: plaudit
          command: [plaudit, serve]
          args:
            - --model=models:/reviews@champion
            - --host=0.0.0.0
            - --port=8000
          # PLAUDIT_TOKEN, and MLFLOW_TRACKING_URI with any account for it.
          envFrom:
            - secretRef: {name: plaudit-server}
          ports: [{name: http, containerPort: 8000}]
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          lifecycle:
            # The Service sends requests briefly after pod termination begins.
            preStop:
              exec: {command: [sleep, "5"]}
          # The model runs on as many cores as the limit allows. A model swap keeps two models in memory.
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "2", memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {sizeLimit: 4Gi}}]
