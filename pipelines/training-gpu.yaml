# PIPELINE DEFINITION
# Name: plaudit-training
# Description: Validate reviews, train and evaluate models on them, and register those in MLflow.
# Inputs:
#    data: str [Default: '']
#    experiments: str [Default: '']
#    params: str [Default: '']
#    promote: str [Default: '']
#    repository: str [Default: '']
#    revision: str [Default: '']
components:
  comp-compose:
    executorLabel: exec-compose
    inputDefinitions:
      artifacts:
        extractor:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        polarity:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-condition-5:
    dag:
      tasks:
        promote:
          cachingOptions: {}
          componentRef:
            name: comp-promote
          inputs:
            artifacts:
              model:
                componentInputArtifact: pipelinechannel--train-out
            parameters:
              name:
                componentInputParameter: pipelinechannel--promote
              rules:
                componentInputParameter: pipelinechannel--promotion
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Promote
    inputDefinitions:
      artifacts:
        pipelinechannel--train-out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--promote:
          parameterType: STRING
        pipelinechannel--promotion:
          parameterType: STRING
        pipelinechannel--register-Output:
          parameterType: STRING
  comp-condition-7:
    dag:
      tasks:
        promote-2:
          cachingOptions: {}
          componentRef:
            name: comp-promote-2
          inputs:
            artifacts:
              model:
                componentInputArtifact: pipelinechannel--compose-out
            parameters:
              name:
                componentInputParameter: pipelinechannel--promote
              rules:
                componentInputParameter: pipelinechannel--promotion
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Promote
    inputDefinitions:
      artifacts:
        pipelinechannel--compose-out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--promote:
          parameterType: STRING
        pipelinechannel--promotion:
          parameterType: STRING
        pipelinechannel--register-2-Output:
          parameterType: STRING
  comp-condition-9:
    dag:
      tasks:
        promote-3:
          cachingOptions: {}
          componentRef:
            name: comp-promote-3
          inputs:
            artifacts:
              model:
                componentInputArtifact: pipelinechannel--distil-out
            parameters:
              name:
                componentInputParameter: pipelinechannel--promote
              rules:
                componentInputParameter: pipelinechannel--promotion
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Promote
    inputDefinitions:
      artifacts:
        pipelinechannel--distil-out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--promote:
          parameterType: STRING
        pipelinechannel--promotion:
          parameterType: STRING
        pipelinechannel--register-3-Output:
          parameterType: STRING
  comp-distil:
    executorLabel: exec-distil
    inputDefinitions:
      artifacts:
        corpus:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        start:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        teacher:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        gpus:
          parameterType: NUMBER_INTEGER
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-embed:
    executorLabel: exec-embed
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
  comp-evaluate:
    executorLabel: exec-evaluate
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        confusion:
          artifactType:
            schemaTitle: system.ClassificationMetrics
            schemaVersion: 0.0.1
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
  comp-evaluate-2:
    executorLabel: exec-evaluate-2
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        confusion:
          artifactType:
            schemaTitle: system.ClassificationMetrics
            schemaVersion: 0.0.1
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
  comp-evaluate-3:
    executorLabel: exec-evaluate-3
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        confusion:
          artifactType:
            schemaTitle: system.ClassificationMetrics
            schemaVersion: 0.0.1
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
  comp-for-loop-1:
    dag:
      outputs:
        artifacts:
          pipelinechannel--parse-out:
            artifactSelectors:
            - outputArtifactKey: out
              producerSubtask: parse
          pipelinechannel--validate-out:
            artifactSelectors:
            - outputArtifactKey: out
              producerSubtask: validate
      tasks:
        ingest:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-ingest
          inputs:
            parameters:
              job:
                componentInputParameter: pipelinechannel--datasets-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Ingest
        parse:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-parse
          dependentTasks:
          - validate
          inputs:
            artifacts:
              data:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: validate
            parameters:
              job:
                componentInputParameter: pipelinechannel--datasets-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Parse
        validate:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-validate
          dependentTasks:
          - ingest
          inputs:
            artifacts:
              data:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: ingest
            parameters:
              job:
                componentInputParameter: pipelinechannel--datasets-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Validate
    inputDefinitions:
      parameters:
        pipelinechannel--datasets:
          parameterType: LIST
        pipelinechannel--datasets-loop-item:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--parse-out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        pipelinechannel--validate-out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-2:
    dag:
      outputs:
        artifacts:
          pipelinechannel--embed-out:
            artifactSelectors:
            - outputArtifactKey: out
              producerSubtask: embed
          pipelinechannel--validate-corpus-out:
            artifactSelectors:
            - outputArtifactKey: out
              producerSubtask: validate-corpus
      tasks:
        embed:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-embed
          dependentTasks:
          - tokenize
          inputs:
            artifacts:
              data:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: tokenize
            parameters:
              job:
                componentInputParameter: pipelinechannel--corpora-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Embed
        ingest-corpus:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-ingest-corpus
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
            parameters:
              job:
                componentInputParameter: pipelinechannel--corpora-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Ingest corpus
        tokenize:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-tokenize
          dependentTasks:
          - validate-corpus
          inputs:
            artifacts:
              data:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: validate-corpus
            parameters:
              job:
                componentInputParameter: pipelinechannel--corpora-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Tokenize
        validate-corpus:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-validate-corpus
          dependentTasks:
          - ingest-corpus
          inputs:
            artifacts:
              data:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: ingest-corpus
            parameters:
              job:
                componentInputParameter: pipelinechannel--corpora-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Validate corpus
    inputDefinitions:
      artifacts:
        pipelinechannel--gather-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--corpora:
          parameterType: LIST
        pipelinechannel--corpora-loop-item:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--embed-out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
        pipelinechannel--validate-corpus-out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-3:
    dag:
      outputs:
        artifacts:
          pipelinechannel--vectors-out:
            artifactSelectors:
            - outputArtifactKey: out
              producerSubtask: vectors
      tasks:
        vectors:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-vectors
          inputs:
            parameters:
              job:
                componentInputParameter: pipelinechannel--vectors-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Vectors
    inputDefinitions:
      parameters:
        pipelinechannel--vectors:
          parameterType: LIST
        pipelinechannel--vectors-loop-item:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--vectors-out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-4:
    dag:
      outputs:
        artifacts:
          pipelinechannel--train-out:
            artifactSelectors:
            - outputArtifactKey: out
              producerSubtask: train
      tasks:
        condition-5:
          componentRef:
            name: comp-condition-5
          dependentTasks:
          - register
          - train
          inputs:
            artifacts:
              pipelinechannel--train-out:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: train
            parameters:
              pipelinechannel--promote:
                componentInputParameter: pipelinechannel--promote
              pipelinechannel--promotion:
                componentInputParameter: pipelinechannel--promotion
              pipelinechannel--register-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: register
          taskInfo:
            name: If asked to promote
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--register-Output']
              == inputs.parameter_values['pipelinechannel--promote']
        evaluate:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-evaluate
          dependentTasks:
          - train
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
              model:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: train
            parameters:
              job:
                componentInputParameter: pipelinechannel--experiments-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Evaluate
        import-model:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-import-model
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
            parameters:
              job:
                componentInputParameter: pipelinechannel--experiments-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Import model
        register:
          cachingOptions: {}
          componentRef:
            name: comp-register
          dependentTasks:
          - evaluate
          - train
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
              evaluation:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: evaluate
              model:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: train
            parameters:
              job:
                componentInputParameter: pipelinechannel--experiments-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Register
        train:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-train
          dependentTasks:
          - import-model
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-2-gathered
              start:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: import-model
              vectors:
                componentInputArtifact: pipelinechannel--gather-3-gathered
            parameters:
              gpus:
                runtimeValue:
                  constant: 1.0
              job:
                componentInputParameter: pipelinechannel--experiments-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Train
    inputDefinitions:
      artifacts:
        pipelinechannel--gather-2-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        pipelinechannel--gather-3-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        pipelinechannel--gather-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--experiments:
          parameterType: LIST
        pipelinechannel--experiments-loop-item:
          parameterType: STRING
        pipelinechannel--promote:
          parameterType: STRING
        pipelinechannel--promotion:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--train-out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-6:
    dag:
      tasks:
        compose:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-compose
          inputs:
            artifacts:
              extractor:
                componentInputArtifact: pipelinechannel--gather-4-gathered
              polarity:
                componentInputArtifact: pipelinechannel--gather-4-gathered
            parameters:
              job:
                componentInputParameter: pipelinechannel--analyzers-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Compose
        condition-7:
          componentRef:
            name: comp-condition-7
          dependentTasks:
          - compose
          - register-2
          inputs:
            artifacts:
              pipelinechannel--compose-out:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: compose
            parameters:
              pipelinechannel--promote:
                componentInputParameter: pipelinechannel--promote
              pipelinechannel--promotion:
                componentInputParameter: pipelinechannel--promotion
              pipelinechannel--register-2-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: register-2
          taskInfo:
            name: If asked to promote
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--register-2-Output']
              == inputs.parameter_values['pipelinechannel--promote']
        evaluate-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-evaluate-2
          dependentTasks:
          - compose
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
              model:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: compose
            parameters:
              job:
                componentInputParameter: pipelinechannel--analyzers-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Evaluate
        register-2:
          cachingOptions: {}
          componentRef:
            name: comp-register-2
          dependentTasks:
          - compose
          - evaluate-2
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
              evaluation:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: evaluate-2
              model:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: compose
            parameters:
              job:
                componentInputParameter: pipelinechannel--analyzers-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Register
    inputDefinitions:
      artifacts:
        pipelinechannel--gather-4-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        pipelinechannel--gather-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--analyzers:
          parameterType: LIST
        pipelinechannel--analyzers-loop-item:
          parameterType: STRING
        pipelinechannel--promote:
          parameterType: STRING
        pipelinechannel--promotion:
          parameterType: STRING
  comp-for-loop-8:
    dag:
      tasks:
        condition-9:
          componentRef:
            name: comp-condition-9
          dependentTasks:
          - distil
          - register-3
          inputs:
            artifacts:
              pipelinechannel--distil-out:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: distil
            parameters:
              pipelinechannel--promote:
                componentInputParameter: pipelinechannel--promote
              pipelinechannel--promotion:
                componentInputParameter: pipelinechannel--promotion
              pipelinechannel--register-3-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: register-3
          taskInfo:
            name: If asked to promote
          triggerPolicy:
            condition: inputs.parameter_values['pipelinechannel--register-3-Output']
              == inputs.parameter_values['pipelinechannel--promote']
        distil:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-distil
          dependentTasks:
          - import-model-2
          inputs:
            artifacts:
              corpus:
                componentInputArtifact: pipelinechannel--gather-5-gathered
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
              start:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: import-model-2
              teacher:
                componentInputArtifact: pipelinechannel--gather-4-gathered
            parameters:
              gpus:
                runtimeValue:
                  constant: 1.0
              job:
                componentInputParameter: pipelinechannel--students-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Distil
        evaluate-3:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-evaluate-3
          dependentTasks:
          - distil
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
              model:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: distil
            parameters:
              job:
                componentInputParameter: pipelinechannel--students-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Evaluate
        import-model-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-import-model-2
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
            parameters:
              job:
                componentInputParameter: pipelinechannel--students-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Import model
        register-3:
          cachingOptions: {}
          componentRef:
            name: comp-register-3
          dependentTasks:
          - distil
          - evaluate-3
          inputs:
            artifacts:
              data:
                componentInputArtifact: pipelinechannel--gather-gathered
              evaluation:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: evaluate-3
              model:
                taskOutputArtifact:
                  outputArtifactKey: out
                  producerTask: distil
            parameters:
              job:
                componentInputParameter: pipelinechannel--students-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Register
    inputDefinitions:
      artifacts:
        pipelinechannel--gather-4-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        pipelinechannel--gather-5-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        pipelinechannel--gather-gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--promote:
          parameterType: STRING
        pipelinechannel--promotion:
          parameterType: STRING
        pipelinechannel--students:
          parameterType: LIST
        pipelinechannel--students-loop-item:
          parameterType: STRING
  comp-gather:
    executorLabel: exec-gather
    inputDefinitions:
      artifacts:
        artifacts:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
        more:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
          isOptional: true
    outputDefinitions:
      artifacts:
        gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-gather-2:
    executorLabel: exec-gather-2
    inputDefinitions:
      artifacts:
        artifacts:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
        more:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
          isOptional: true
    outputDefinitions:
      artifacts:
        gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-gather-3:
    executorLabel: exec-gather-3
    inputDefinitions:
      artifacts:
        artifacts:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
        more:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
          isOptional: true
    outputDefinitions:
      artifacts:
        gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-gather-4:
    executorLabel: exec-gather-4
    inputDefinitions:
      artifacts:
        artifacts:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
        more:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
          isOptional: true
    outputDefinitions:
      artifacts:
        gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-gather-5:
    executorLabel: exec-gather-5
    inputDefinitions:
      artifacts:
        artifacts:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
        more:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
          isOptional: true
    outputDefinitions:
      artifacts:
        gathered:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-import-model:
    executorLabel: exec-import-model
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-import-model-2:
    executorLabel: exec-import-model-2
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-ingest:
    executorLabel: exec-ingest
    inputDefinitions:
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-ingest-corpus:
    executorLabel: exec-ingest-corpus
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-parse:
    executorLabel: exec-parse
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-promote:
    executorLabel: exec-promote
    inputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        name:
          parameterType: STRING
        rules:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        comparison:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
      parameters:
        Output:
          parameterType: BOOLEAN
  comp-promote-2:
    executorLabel: exec-promote-2
    inputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        name:
          parameterType: STRING
        rules:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        comparison:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
      parameters:
        Output:
          parameterType: BOOLEAN
  comp-promote-3:
    executorLabel: exec-promote-3
    inputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        name:
          parameterType: STRING
        rules:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        comparison:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
      parameters:
        Output:
          parameterType: BOOLEAN
  comp-register:
    executorLabel: exec-register
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        evaluation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        Output:
          parameterType: STRING
  comp-register-2:
    executorLabel: exec-register-2
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        evaluation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        Output:
          parameterType: STRING
  comp-register-3:
    executorLabel: exec-register-3
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        evaluation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        Output:
          parameterType: STRING
  comp-resolve:
    executorLabel: exec-resolve
    inputDefinitions:
      parameters:
        compiled_params:
          parameterType: STRING
        data:
          parameterType: STRING
        experiments:
          parameterType: STRING
        params:
          parameterType: STRING
        promote:
          parameterType: STRING
        repository:
          parameterType: STRING
        revision:
          parameterType: STRING
    outputDefinitions:
      parameters:
        analyzers:
          parameterType: LIST
        corpora:
          parameterType: LIST
        datasets:
          parameterType: LIST
        experiments:
          parameterType: LIST
        promotion:
          parameterType: STRING
        students:
          parameterType: LIST
        vectors:
          parameterType: LIST
  comp-steps:
    dag:
      tasks:
        for-loop-1:
          componentRef:
            name: comp-for-loop-1
          inputs:
            parameters:
              pipelinechannel--datasets:
                componentInputParameter: datasets
          iteratorPolicy:
            parallelismLimit: 4
          parameterIterator:
            itemInput: pipelinechannel--datasets-loop-item
            items:
              inputParameter: pipelinechannel--datasets
          taskInfo:
            name: for-loop-1
        for-loop-2:
          componentRef:
            name: comp-for-loop-2
          dependentTasks:
          - gather
          inputs:
            artifacts:
              pipelinechannel--gather-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather
            parameters:
              pipelinechannel--corpora:
                componentInputParameter: corpora
          iteratorPolicy:
            parallelismLimit: 4
          parameterIterator:
            itemInput: pipelinechannel--corpora-loop-item
            items:
              inputParameter: pipelinechannel--corpora
          taskInfo:
            name: for-loop-2
        for-loop-3:
          componentRef:
            name: comp-for-loop-3
          inputs:
            parameters:
              pipelinechannel--vectors:
                componentInputParameter: vectors
          iteratorPolicy:
            parallelismLimit: 4
          parameterIterator:
            itemInput: pipelinechannel--vectors-loop-item
            items:
              inputParameter: pipelinechannel--vectors
          taskInfo:
            name: for-loop-3
        for-loop-4:
          componentRef:
            name: comp-for-loop-4
          dependentTasks:
          - gather
          - gather-2
          - gather-3
          inputs:
            artifacts:
              pipelinechannel--gather-2-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-2
              pipelinechannel--gather-3-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-3
              pipelinechannel--gather-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather
            parameters:
              pipelinechannel--experiments:
                componentInputParameter: experiments
              pipelinechannel--promote:
                componentInputParameter: promote
              pipelinechannel--promotion:
                componentInputParameter: promotion
          iteratorPolicy:
            parallelismLimit: 4
          parameterIterator:
            itemInput: pipelinechannel--experiments-loop-item
            items:
              inputParameter: pipelinechannel--experiments
          taskInfo:
            name: for-loop-4
        for-loop-6:
          componentRef:
            name: comp-for-loop-6
          dependentTasks:
          - gather
          - gather-4
          inputs:
            artifacts:
              pipelinechannel--gather-4-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-4
              pipelinechannel--gather-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather
            parameters:
              pipelinechannel--analyzers:
                componentInputParameter: analyzers
              pipelinechannel--promote:
                componentInputParameter: promote
              pipelinechannel--promotion:
                componentInputParameter: promotion
          iteratorPolicy:
            parallelismLimit: 4
          parameterIterator:
            itemInput: pipelinechannel--analyzers-loop-item
            items:
              inputParameter: pipelinechannel--analyzers
          taskInfo:
            name: for-loop-6
        for-loop-8:
          componentRef:
            name: comp-for-loop-8
          dependentTasks:
          - gather
          - gather-4
          - gather-5
          inputs:
            artifacts:
              pipelinechannel--gather-4-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-4
              pipelinechannel--gather-5-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-5
              pipelinechannel--gather-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather
            parameters:
              pipelinechannel--promote:
                componentInputParameter: promote
              pipelinechannel--promotion:
                componentInputParameter: promotion
              pipelinechannel--students:
                componentInputParameter: students
          iteratorPolicy:
            parallelismLimit: 4
          parameterIterator:
            itemInput: pipelinechannel--students-loop-item
            items:
              inputParameter: pipelinechannel--students
          taskInfo:
            name: for-loop-8
        gather:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather
          dependentTasks:
          - for-loop-1
          inputs:
            artifacts:
              artifacts:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--validate-out
                  producerTask: for-loop-1
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather validate
        gather-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather-2
          dependentTasks:
          - for-loop-1
          inputs:
            artifacts:
              artifacts:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--validate-out
                  producerTask: for-loop-1
              more:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--parse-out
                  producerTask: for-loop-1
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather validate and parse
        gather-3:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather-3
          dependentTasks:
          - for-loop-2
          - for-loop-3
          inputs:
            artifacts:
              artifacts:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--vectors-out
                  producerTask: for-loop-3
              more:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--embed-out
                  producerTask: for-loop-2
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather vectors and embed
        gather-4:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather-4
          dependentTasks:
          - for-loop-4
          inputs:
            artifacts:
              artifacts:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--train-out
                  producerTask: for-loop-4
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather train
        gather-5:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather-5
          dependentTasks:
          - for-loop-2
          inputs:
            artifacts:
              artifacts:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--validate-corpus-out
                  producerTask: for-loop-2
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather validate-corpus
    inputDefinitions:
      parameters:
        analyzers:
          parameterType: LIST
        corpora:
          parameterType: LIST
        datasets:
          parameterType: LIST
        experiments:
          parameterType: LIST
        promote:
          parameterType: STRING
        promotion:
          parameterType: STRING
        students:
          parameterType: LIST
        vectors:
          parameterType: LIST
  comp-tokenize:
    executorLabel: exec-tokenize
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-train:
    executorLabel: exec-train
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        start:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        vectors:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        gpus:
          parameterType: NUMBER_INTEGER
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-validate:
    executorLabel: exec-validate
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        data_docs:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-validate-corpus:
    executorLabel: exec-validate-corpus
    inputDefinitions:
      artifacts:
        data:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        data_docs:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        out:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-vectors:
    executorLabel: exec-vectors
    inputDefinitions:
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        out:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-compose:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - compose
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef compose(\n    job: str, extractor: Input[Artifact], polarity:\
          \ Input[Artifact], out: Output[Model]\n) -> None:\n    \"\"\"Join an extractor\
          \ and a polarity model into an analyzer.\"\"\"\n    from plaudit.kubeflow\
          \ import run_stage\n\n    run_stage(\"compose\", job, extractor=extractor,\
          \ polarity=polarity, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-distil:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - distil
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef distil(\n    job: str,\n    gpus: int,\n    teacher: Input[Artifact],\n\
          \    data: Input[Artifact],\n    corpus: Input[Artifact],\n    start: Input[Artifact],\n\
          \    out: Output[Model],\n) -> None:\n    \"\"\"Train a student on a data\
          \ set and on its teacher's labels for corpora.\"\"\"\n    from plaudit.kubeflow\
          \ import run_stage\n\n    run_stage(\"distil\", job, gpus, teacher=teacher,\
          \ data=data, corpus=corpus, start=start, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        - name: LOKY_MAX_CPU_COUNT
          value: '2'
        image: plaudit:0.1.0-gpu
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-embed:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - embed
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef embed(job: str, data: Input[Artifact], out: Output[Artifact],\
          \ scores: Output[Metrics]) -> None:\n    \"\"\"Train word2vec on a corpus.\"\
          \"\"\n    from plaudit.kubeflow import run_stage\n\n    run_stage(\"embed\"\
          , job, data=data, out=out, scores=scores)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        - name: LOKY_MAX_CPU_COUNT
          value: '2'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 2.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '2'
          resourceMemoryRequest: 2Gi
    exec-evaluate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evaluate
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evaluate(\n    job: str,\n    model: Input[Artifact],\n    data:\
          \ Input[Artifact],\n    out: Output[Artifact],\n    scores: Output[Metrics],\n\
          \    confusion: Output[ClassificationMetrics],\n    page: Output[HTML],\n\
          ) -> None:\n    \"\"\"Score a model on its data set's test split.\"\"\"\n\
          \    from plaudit.kubeflow import run_stage\n\n    run_stage(\n        \"\
          evaluate\",\n        job,\n        model=model,\n        data=data,\n  \
          \      out=out,\n        scores=scores,\n        confusion=confusion,\n\
          \        page=page,\n    )\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-evaluate-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evaluate
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evaluate(\n    job: str,\n    model: Input[Artifact],\n    data:\
          \ Input[Artifact],\n    out: Output[Artifact],\n    scores: Output[Metrics],\n\
          \    confusion: Output[ClassificationMetrics],\n    page: Output[HTML],\n\
          ) -> None:\n    \"\"\"Score a model on its data set's test split.\"\"\"\n\
          \    from plaudit.kubeflow import run_stage\n\n    run_stage(\n        \"\
          evaluate\",\n        job,\n        model=model,\n        data=data,\n  \
          \      out=out,\n        scores=scores,\n        confusion=confusion,\n\
          \        page=page,\n    )\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-evaluate-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - evaluate
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef evaluate(\n    job: str,\n    model: Input[Artifact],\n    data:\
          \ Input[Artifact],\n    out: Output[Artifact],\n    scores: Output[Metrics],\n\
          \    confusion: Output[ClassificationMetrics],\n    page: Output[HTML],\n\
          ) -> None:\n    \"\"\"Score a model on its data set's test split.\"\"\"\n\
          \    from plaudit.kubeflow import run_stage\n\n    run_stage(\n        \"\
          evaluate\",\n        job,\n        model=model,\n        data=data,\n  \
          \      out=out,\n        scores=scores,\n        confusion=confusion,\n\
          \        page=page,\n    )\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-gather:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gather
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gather(\n    artifacts: Input[list[Artifact]], gathered: Output[Artifact],\
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Copy the collected\
          \ outputs of up to two stages into one directory.\"\"\"\n    from pathlib\
          \ import Path\n    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
          \ exist_ok=True)\n    for artifact in [*artifacts, *(more or ())]:\n   \
          \     if Path(artifact.path).is_dir():\n            copytree(artifact.path,\
          \ gathered.path, dirs_exist_ok=True)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 0.536870912
          resourceCpuRequest: '1'
          resourceMemoryRequest: 512Mi
    exec-gather-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gather
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gather(\n    artifacts: Input[list[Artifact]], gathered: Output[Artifact],\
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Copy the collected\
          \ outputs of up to two stages into one directory.\"\"\"\n    from pathlib\
          \ import Path\n    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
          \ exist_ok=True)\n    for artifact in [*artifacts, *(more or ())]:\n   \
          \     if Path(artifact.path).is_dir():\n            copytree(artifact.path,\
          \ gathered.path, dirs_exist_ok=True)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 0.536870912
          resourceCpuRequest: '1'
          resourceMemoryRequest: 512Mi
    exec-gather-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gather
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gather(\n    artifacts: Input[list[Artifact]], gathered: Output[Artifact],\
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Copy the collected\
          \ outputs of up to two stages into one directory.\"\"\"\n    from pathlib\
          \ import Path\n    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
          \ exist_ok=True)\n    for artifact in [*artifacts, *(more or ())]:\n   \
          \     if Path(artifact.path).is_dir():\n            copytree(artifact.path,\
          \ gathered.path, dirs_exist_ok=True)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 0.536870912
          resourceCpuRequest: '1'
          resourceMemoryRequest: 512Mi
    exec-gather-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gather
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gather(\n    artifacts: Input[list[Artifact]], gathered: Output[Artifact],\
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Copy the collected\
          \ outputs of up to two stages into one directory.\"\"\"\n    from pathlib\
          \ import Path\n    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
          \ exist_ok=True)\n    for artifact in [*artifacts, *(more or ())]:\n   \
          \     if Path(artifact.path).is_dir():\n            copytree(artifact.path,\
          \ gathered.path, dirs_exist_ok=True)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 0.536870912
          resourceCpuRequest: '1'
          resourceMemoryRequest: 512Mi
    exec-gather-5:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - gather
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef gather(\n    artifacts: Input[list[Artifact]], gathered: Output[Artifact],\
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Copy the collected\
          \ outputs of up to two stages into one directory.\"\"\"\n    from pathlib\
          \ import Path\n    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
          \ exist_ok=True)\n    for artifact in [*artifacts, *(more or ())]:\n   \
          \     if Path(artifact.path).is_dir():\n            copytree(artifact.path,\
          \ gathered.path, dirs_exist_ok=True)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 0.536870912
          resourceCpuRequest: '1'
          resourceMemoryRequest: 512Mi
    exec-import-model:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - import_model
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef import_model(job: str, data: Input[Artifact], out: Output[Model])\
          \ -> None:\n    \"\"\"Copy the model that an entry continues from, if it\
          \ has a `from`.\"\"\"\n    from plaudit.kubeflow import run_stage\n\n  \
          \  run_stage(\"import-model\", job, data=data, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        - name: LOKY_MAX_CPU_COUNT
          value: '2'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 2.0
          memoryRequest: 4.294967296
          resourceCpuRequest: '2'
          resourceMemoryRequest: 4Gi
    exec-import-model-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - import_model
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef import_model(job: str, data: Input[Artifact], out: Output[Model])\
          \ -> None:\n    \"\"\"Copy the model that an entry continues from, if it\
          \ has a `from`.\"\"\"\n    from plaudit.kubeflow import run_stage\n\n  \
          \  run_stage(\"import-model\", job, data=data, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        - name: LOKY_MAX_CPU_COUNT
          value: '2'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 2.0
          memoryRequest: 4.294967296
          resourceCpuRequest: '2'
          resourceMemoryRequest: 4Gi
    exec-ingest:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - ingest
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef ingest(job: str, out: Output[Dataset]) -> None:\n    \"\"\"Read\
          \ a labelled data set and assign its splits.\"\"\"\n    from plaudit.kubeflow\
          \ import run_stage\n\n    run_stage(\"ingest\", job, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-ingest-corpus:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - ingest_corpus
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef ingest_corpus(job: str, data: Input[Artifact], out: Output[Dataset])\
          \ -> None:\n    \"\"\"Read a corpus, which may be a split of one of the\
          \ run's data sets.\"\"\"\n    from plaudit.kubeflow import run_stage\n\n\
          \    run_stage(\"ingest-corpus\", job, data=data, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-parse:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - parse
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef parse(job: str, data: Input[Artifact], out: Output[Dataset])\
          \ -> None:\n    \"\"\"Add dependency trees to a data set, if a model of\
          \ the run reads them.\"\"\"\n    from plaudit.kubeflow import run_stage\n\
          \n    run_stage(\"parse\", job, data=data, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-promote:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - promote
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef promote(name: str, model: Input[Model], rules: str, comparison:\
          \ Output[Markdown]) -> bool:\n    \"\"\"Offer this run's version to the\
          \ gate. A rejection does not fail the run.\n\n    The step fails if the\
          \ gate cannot decide, because someone must then provide other data.\n  \
          \  \"\"\"\n    from plaudit.kubeflow import run_promotion\n\n    return\
          \ run_promotion(name, model, rules, comparison)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 3.221225472
          resourceCpuRequest: '1'
          resourceMemoryRequest: 3Gi
    exec-promote-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - promote
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef promote(name: str, model: Input[Model], rules: str, comparison:\
          \ Output[Markdown]) -> bool:\n    \"\"\"Offer this run's version to the\
          \ gate. A rejection does not fail the run.\n\n    The step fails if the\
          \ gate cannot decide, because someone must then provide other data.\n  \
          \  \"\"\"\n    from plaudit.kubeflow import run_promotion\n\n    return\
          \ run_promotion(name, model, rules, comparison)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 3.221225472
          resourceCpuRequest: '1'
          resourceMemoryRequest: 3Gi
    exec-promote-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - promote
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef promote(name: str, model: Input[Model], rules: str, comparison:\
          \ Output[Markdown]) -> bool:\n    \"\"\"Offer this run's version to the\
          \ gate. A rejection does not fail the run.\n\n    The step fails if the\
          \ gate cannot decide, because someone must then provide other data.\n  \
          \  \"\"\"\n    from plaudit.kubeflow import run_promotion\n\n    return\
          \ run_promotion(name, model, rules, comparison)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 3.221225472
          resourceCpuRequest: '1'
          resourceMemoryRequest: 3Gi
    exec-register:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - register
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef register(\n    job: str,\n    model: Input[Artifact],\n    evaluation:\
          \ Input[Artifact],\n    data: Input[Artifact],\n    out: Output[Artifact],\n\
          ) -> str:\n    \"\"\"Log a model to MLflow, add it to the registry, and\
          \ return its name.\"\"\"\n    from plaudit.kubeflow import run_stage\n\n\
          \    return run_stage(\"register\", job, model=model, evaluation=evaluation,\
          \ data=data, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-register-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - register
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef register(\n    job: str,\n    model: Input[Artifact],\n    evaluation:\
          \ Input[Artifact],\n    data: Input[Artifact],\n    out: Output[Artifact],\n\
          ) -> str:\n    \"\"\"Log a model to MLflow, add it to the registry, and\
          \ return its name.\"\"\"\n    from plaudit.kubeflow import run_stage\n\n\
          \    return run_stage(\"register\", job, model=model, evaluation=evaluation,\
          \ data=data, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-register-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - register
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef register(\n    job: str,\n    model: Input[Artifact],\n    evaluation:\
          \ Input[Artifact],\n    data: Input[Artifact],\n    out: Output[Artifact],\n\
          ) -> str:\n    \"\"\"Log a model to MLflow, add it to the registry, and\
          \ return its name.\"\"\"\n    from plaudit.kubeflow import run_stage\n\n\
          \    return run_stage(\"register\", job, model=model, evaluation=evaluation,\
          \ data=data, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-resolve:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - resolve
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef resolve(\n    experiments: str,\n    data: str,\n    params:\
          \ str,\n    repository: str,\n    revision: str,\n    promote: str,\n  \
          \  compiled_params: str,\n) -> NamedTuple(\n    \"Plan\",\n    [\n     \
          \   (\"datasets\", list[str]),\n        (\"corpora\", list[str]),\n    \
          \    (\"vectors\", list[str]),\n        (\"experiments\", list[str]),\n\
          \        (\"analyzers\", list[str]),\n        (\"students\", list[str]),\n\
          \        (\"promotion\", str),\n    ],\n):\n    \"\"\"Validate the settings,\
          \ pin the data to a commit or a hash, and list the jobs of each loop.\"\"\
          \"\n    from plaudit.kubeflow import plan_run\n\n    return plan_run(\n\
          \        compiled_params,\n        experiments=experiments,\n        data=data,\n\
          \        params=params,\n        repository=repository,\n        revision=revision,\n\
          \        promote=promote,\n    )\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-tokenize:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - tokenize
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef tokenize(job: str, data: Input[Artifact], out: Output[Dataset])\
          \ -> None:\n    \"\"\"Split a corpus into sentences of tokens.\"\"\"\n \
          \   from plaudit.kubeflow import run_stage\n\n    run_stage(\"tokenize\"\
          , job, data=data, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-train:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train(\n    job: str,\n    gpus: int,\n    data: Input[Artifact],\n\
          \    vectors: Input[Artifact],\n    start: Input[Artifact],\n    out: Output[Model],\n\
          ) -> None:\n    \"\"\"Train an experiment, with one process for each of\
          \ `gpus`.\"\"\"\n    from plaudit.kubeflow import run_stage\n\n    run_stage(\"\
          train\", job, gpus, data=data, vectors=vectors, start=start, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        - name: LOKY_MAX_CPU_COUNT
          value: '2'
        image: plaudit:0.1.0-gpu
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuRequest: 2.0
          memoryRequest: 6.442450944
          resourceCpuRequest: '2'
          resourceMemoryRequest: 6Gi
    exec-validate:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - validate
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef validate(\n    job: str, data: Input[Artifact], out: Output[Dataset],\
          \ data_docs: Output[HTML]\n) -> None:\n    \"\"\"Validate a data set. On\
          \ a failure, the log names the rows.\"\"\"\n    from plaudit.kubeflow import\
          \ run_stage\n\n    run_stage(\"validate\", job, data=data, out=out, data_docs=data_docs)\n\
          \n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-validate-corpus:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - validate_corpus
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef validate_corpus(\n    job: str, data: Input[Artifact], out: Output[Dataset],\
          \ data_docs: Output[HTML]\n) -> None:\n    \"\"\"Validate a corpus. On a\
          \ failure, the log names the rows.\"\"\"\n    from plaudit.kubeflow import\
          \ run_stage\n\n    run_stage(\"validate-corpus\", job, data=data, out=out,\
          \ data_docs=data_docs)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-vectors:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - vectors
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef vectors(job: str, out: Output[Artifact]) -> None:\n    \"\"\"\
          Import pretrained word vectors from a file or a spaCy pipeline.\"\"\"\n\
          \    from plaudit.kubeflow import run_stage\n\n    run_stage(\"vectors\"\
          , job, out=out)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 3.221225472
          resourceCpuRequest: '1'
          resourceMemoryRequest: 3Gi
pipelineInfo:
  description: Validate reviews, train and evaluate models on them, and register those
    in MLflow.
  displayName: Plaudit training
  name: plaudit-training
root:
  dag:
    tasks:
      resolve:
        cachingOptions: {}
        componentRef:
          name: comp-resolve
        inputs:
          parameters:
            compiled_params:
              runtimeValue:
                constant: '{"format":1,"code":"","datasets":{"starter":{"path":"data/starter/english.jsonl","split":{"dev":0.12,"gate":0.1,"test":0.1}},"documents":{"path":"data/starter/documents.jsonl"},"questions":{"path":"data/starter/questions.jsonl"}},"corpora":{"unlabelled":{"path":"outputs/datasets/starter/validated/train.parquet","word2vec":{"size":25,"min_count":2,"epochs":10}}},"vectors":{"pipelines":["en_core_web_lg"]},"experiments":{"reviews":{"dataset":"starter","model":"onepass"},"linear":{"dataset":"starter","settings":{"window":4},"model":"linear"},"dtda":{"dataset":"starter","settings":{"epochs":5},"model":"dtda","general":["en_core_web_lg"],"domain":["unlabelled"]},"asgcn":{"dataset":"starter","settings":{"epochs":8},"model":"asgcn","general":["en_core_web_lg"],"domain":["unlabelled"]},"cia-crf":{"dataset":"starter","settings":{"epochs":6},"model":"cia-crf","general":["en_core_web_lg"],"domain":["unlabelled"]},"sliced-gru":{"dataset":"documents","settings":{"batch_size":16,"patience":5},"model":"sliced-gru","general":["en_core_web_lg"]},"qa-joint":{"dataset":"questions","settings":{"batch_size":16,"patience":5},"model":"qa-joint","general":["en_core_web_lg"]}},"analyzers":{"two-step":{"extractor":"cia-crf","polarity":"asgcn","dataset":"starter"}},"promotion":{"floors":{"accuracy":0.6,"macro_f1":0.5,"span_f1":0.6,"pair_f1":0.4},"tolerance":0.05}}'
            data:
              componentInputParameter: data
            experiments:
              componentInputParameter: experiments
            params:
              componentInputParameter: params
            promote:
              componentInputParameter: promote
            repository:
              componentInputParameter: repository
            revision:
              componentInputParameter: revision
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: Resolve data and settings
      steps:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-steps
        dependentTasks:
        - resolve
        inputs:
          parameters:
            analyzers:
              taskOutputParameter:
                outputParameterKey: analyzers
                producerTask: resolve
            corpora:
              taskOutputParameter:
                outputParameterKey: corpora
                producerTask: resolve
            datasets:
              taskOutputParameter:
                outputParameterKey: datasets
                producerTask: resolve
            experiments:
              taskOutputParameter:
                outputParameterKey: experiments
                producerTask: resolve
            promote:
              componentInputParameter: promote
            promotion:
              taskOutputParameter:
                outputParameterKey: promotion
                producerTask: resolve
            students:
              taskOutputParameter:
                outputParameterKey: students
                producerTask: resolve
            vectors:
              taskOutputParameter:
                outputParameterKey: vectors
                producerTask: resolve
        taskInfo:
          name: Train and register
  inputDefinitions:
    parameters:
      data:
        defaultValue: ''
        description: The s3:// location of labelled reviews to train on. Empty uses
          the data that the settings name.
        isOptional: true
        parameterType: STRING
      experiments:
        defaultValue: ''
        description: The experiments, analyzers and students to train, separated by
          commas. Empty trains all.
        isOptional: true
        parameterType: STRING
      params:
        defaultValue: ''
        description: The s3:// location of a params.yaml. Empty uses the repository's,
          or else the one compiled in.
        isOptional: true
        parameterType: STRING
      promote:
        defaultValue: ''
        description: The name of a model to offer to the promotion gate, such as reviews.
          Empty promotes nothing.
        isOptional: true
        parameterType: STRING
      repository:
        defaultValue: ''
        description: The git address of a DVC project, whose params.yaml and data
          files are then used.
        isOptional: true
        parameterType: STRING
      revision:
        defaultValue: ''
        description: A branch, tag or commit of the repository. Empty is its default
          branch.
        isOptional: true
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-distil:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-import-model:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-import-model-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-ingest:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-ingest-corpus:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-promote:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-promote-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-promote-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-register:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-register-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-register-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-resolve:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-train:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-vectors:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
# Plaudit checksum: 435902f4a80fce4ecc09364f7e237aa32422a246d64ad0aa66059a668de94c7a
