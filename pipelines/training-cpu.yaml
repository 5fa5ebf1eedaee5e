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
        models:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        model:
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
                componentInputArtifact: pipelinechannel--train-model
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
        pipelinechannel--train-model:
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
                componentInputArtifact: pipelinechannel--compose-model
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
        pipelinechannel--compose-model:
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
                componentInputArtifact: pipelinechannel--distil-model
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
        pipelinechannel--distil-model:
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
        corpora:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        models:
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
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-embed:
    executorLabel: exec-embed
    inputDefinitions:
      artifacts:
        tokenized:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        scores:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        table:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
  comp-evaluate:
    executorLabel: exec-evaluate
    inputDefinitions:
      artifacts:
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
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
        evaluation:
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
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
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
        evaluation:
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
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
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
        evaluation:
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
          pipelinechannel--parse-parsed:
            artifactSelectors:
            - outputArtifactKey: parsed
              producerSubtask: parse
          pipelinechannel--validate-validated:
            artifactSelectors:
            - outputArtifactKey: validated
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
              validated:
                taskOutputArtifact:
                  outputArtifactKey: validated
                  producerTask: validate
            parameters:
              job:
                componentInputParameter: pipelinechannel--datasets-loop-item
              parser:
                componentInputParameter: pipelinechannel--parser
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
              ingested:
                taskOutputArtifact:
                  outputArtifactKey: ingested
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
        pipelinechannel--parser:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--parse-parsed:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
        pipelinechannel--validate-validated:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-2:
    dag:
      outputs:
        artifacts:
          pipelinechannel--embed-table:
            artifactSelectors:
            - outputArtifactKey: table
              producerSubtask: embed
          pipelinechannel--validate-2-validated:
            artifactSelectors:
            - outputArtifactKey: validated
              producerSubtask: validate-2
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
              tokenized:
                taskOutputArtifact:
                  outputArtifactKey: tokenized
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
            name: Train word2vec
        ingest-corpus:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-ingest-corpus
          inputs:
            artifacts:
              datasets:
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
          - validate-2
          inputs:
            artifacts:
              validated:
                taskOutputArtifact:
                  outputArtifactKey: validated
                  producerTask: validate-2
            parameters:
              job:
                componentInputParameter: pipelinechannel--corpora-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Tokenise
        validate-2:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-validate-2
          dependentTasks:
          - ingest-corpus
          inputs:
            artifacts:
              ingested:
                taskOutputArtifact:
                  outputArtifactKey: ingested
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
        pipelinechannel--embed-table:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
        pipelinechannel--validate-2-validated:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-3:
    dag:
      outputs:
        artifacts:
          pipelinechannel--vectors-table:
            artifactSelectors:
            - outputArtifactKey: table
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
                componentInputParameter: pipelinechannel--tables-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Import vectors
    inputDefinitions:
      parameters:
        pipelinechannel--tables:
          parameterType: LIST
        pipelinechannel--tables-loop-item:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--vectors-table:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-for-loop-4:
    dag:
      outputs:
        artifacts:
          pipelinechannel--train-model:
            artifactSelectors:
            - outputArtifactKey: model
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
              pipelinechannel--train-model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
              datasets:
                componentInputArtifact: pipelinechannel--gather-gathered
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
        register:
          cachingOptions: {}
          componentRef:
            name: comp-register
          dependentTasks:
          - evaluate
          - train
          inputs:
            artifacts:
              datasets:
                componentInputArtifact: pipelinechannel--gather-gathered
              evaluation:
                taskOutputArtifact:
                  outputArtifactKey: evaluation
                  producerTask: evaluate
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
          inputs:
            artifacts:
              datasets:
                componentInputArtifact: pipelinechannel--gather-2-gathered
              tables:
                componentInputArtifact: pipelinechannel--gather-4-gathered
            parameters:
              gpus:
                runtimeValue:
                  constant: 0.0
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
        pipelinechannel--gather-4-gathered:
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
        pipelinechannel--train-model:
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
              models:
                componentInputArtifact: pipelinechannel--gather-5-gathered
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
              pipelinechannel--compose-model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
              datasets:
                componentInputArtifact: pipelinechannel--gather-gathered
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
              datasets:
                componentInputArtifact: pipelinechannel--gather-gathered
              evaluation:
                taskOutputArtifact:
                  outputArtifactKey: evaluation
                  producerTask: evaluate-2
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
        pipelinechannel--gather-5-gathered:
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
              pipelinechannel--distil-model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
          inputs:
            artifacts:
              corpora:
                componentInputArtifact: pipelinechannel--gather-3-gathered
              datasets:
                componentInputArtifact: pipelinechannel--gather-gathered
              models:
                componentInputArtifact: pipelinechannel--gather-5-gathered
            parameters:
              gpus:
                runtimeValue:
                  constant: 0.0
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
              datasets:
                componentInputArtifact: pipelinechannel--gather-gathered
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
        register-3:
          cachingOptions: {}
          componentRef:
            name: comp-register-3
          dependentTasks:
          - distil
          - evaluate-3
          inputs:
            artifacts:
              datasets:
                componentInputArtifact: pipelinechannel--gather-gathered
              evaluation:
                taskOutputArtifact:
                  outputArtifactKey: evaluation
                  producerTask: evaluate-3
              model:
                taskOutputArtifact:
                  outputArtifactKey: model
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
        pipelinechannel--gather-3-gathered:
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
  comp-ingest:
    executorLabel: exec-ingest
    inputDefinitions:
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        ingested:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-ingest-corpus:
    executorLabel: exec-ingest-corpus
    inputDefinitions:
      artifacts:
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        ingested:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-parse:
    executorLabel: exec-parse
    inputDefinitions:
      artifacts:
        validated:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
        parser:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        parsed:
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
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        evaluation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-register-2:
    executorLabel: exec-register-2
    inputDefinitions:
      artifacts:
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        evaluation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-register-3:
    executorLabel: exec-register-3
    inputDefinitions:
      artifacts:
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        evaluation:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-resolve:
    executorLabel: exec-resolve
    inputDefinitions:
      parameters:
        compiled:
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
        parser:
          parameterType: STRING
        promotion:
          parameterType: STRING
        tables:
          parameterType: LIST
  comp-sort-jobs:
    executorLabel: exec-sort-jobs
    inputDefinitions:
      parameters:
        jobs:
          parameterType: LIST
    outputDefinitions:
      parameters:
        analyzers:
          parameterType: LIST
        students:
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
              pipelinechannel--parser:
                componentInputParameter: parser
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
              pipelinechannel--tables:
                componentInputParameter: tables
          iteratorPolicy:
            parallelismLimit: 4
          parameterIterator:
            itemInput: pipelinechannel--tables-loop-item
            items:
              inputParameter: pipelinechannel--tables
          taskInfo:
            name: for-loop-3
        for-loop-4:
          componentRef:
            name: comp-for-loop-4
          dependentTasks:
          - gather
          - gather-2
          - gather-4
          inputs:
            artifacts:
              pipelinechannel--gather-2-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-2
              pipelinechannel--gather-4-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-4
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
          - gather-5
          inputs:
            artifacts:
              pipelinechannel--gather-5-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-5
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
            name: Analyzers
        for-loop-8:
          componentRef:
            name: comp-for-loop-8
          dependentTasks:
          - gather
          - gather-3
          - gather-5
          inputs:
            artifacts:
              pipelinechannel--gather-3-gathered:
                taskOutputArtifact:
                  outputArtifactKey: gathered
                  producerTask: gather-3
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
            name: Students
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
                  outputArtifactKey: pipelinechannel--validate-validated
                  producerTask: for-loop-1
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather data sets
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
                  outputArtifactKey: pipelinechannel--parse-parsed
                  producerTask: for-loop-1
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather parses
        gather-3:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather-3
          dependentTasks:
          - for-loop-2
          inputs:
            artifacts:
              artifacts:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--validate-2-validated
                  producerTask: for-loop-2
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather corpora
        gather-4:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather-4
          dependentTasks:
          - for-loop-2
          - for-loop-3
          inputs:
            artifacts:
              artifacts:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--vectors-table
                  producerTask: for-loop-3
              more:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--embed-table
                  producerTask: for-loop-2
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather vectors
        gather-5:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-gather-5
          dependentTasks:
          - for-loop-4
          inputs:
            artifacts:
              artifacts:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--train-model
                  producerTask: for-loop-4
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Gather models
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
        parser:
          parameterType: STRING
        promote:
          parameterType: STRING
        promotion:
          parameterType: STRING
        students:
          parameterType: LIST
        tables:
          parameterType: LIST
  comp-tokenize:
    executorLabel: exec-tokenize
    inputDefinitions:
      artifacts:
        validated:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        job:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        tokenized:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-train:
    executorLabel: exec-train
    inputDefinitions:
      artifacts:
        datasets:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        tables:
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
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
  comp-validate:
    executorLabel: exec-validate
    inputDefinitions:
      artifacts:
        ingested:
          artifactType:
            schemaTitle: system.Dataset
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
        validated:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-validate-2:
    executorLabel: exec-validate-2
    inputDefinitions:
      artifacts:
        ingested:
          artifactType:
            schemaTitle: system.Dataset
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
        validated:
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
        table:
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
          \ *\n\ndef compose(job: str, models: Input[Artifact], model: Output[Model])\
          \ -> None:\n    \"\"\"Join an extractor and a polarity model.\"\"\"\n  \
          \  from plaudit.bundle.manifest import PARTS, Bundle\n    from plaudit.console\
          \ import reporting\n    from plaudit.kubeflow.jobs import Job\n    from\
          \ plaudit.kubeflow.pods import pick, place\n    from plaudit.steps.compose\
          \ import compose\n\n    work = Job.read(job)\n    with reporting():\n  \
          \      extractor, polarity = (Bundle.open(pick(models, work.entry[role]))\
          \ for role in PARTS)\n        compose(extractor, polarity, place(model,\
          \ work.name))\n\n"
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
          \ *\n\ndef distil(\n    job: str,\n    gpus: int,\n    models: Input[Artifact],\n\
          \    datasets: Input[Artifact],\n    corpora: Input[Artifact],\n    model:\
          \ Output[Model],\n) -> None:\n    \"\"\"Train a student on its data set,\
          \ and on its teacher's labels for two corpora.\"\"\"\n    from plaudit.config\
          \ import Student\n    from plaudit.console import reporting\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import pick, place\n    from\
          \ plaudit.steps.distil import distil\n    from plaudit.tasks import find_model\n\
          \n    work = Job.read(job)\n    student = Student(**work.entry)\n    settings\
          \ = find_model(student.MODEL).Settings(\n        **student.own_settings\
          \ | {\"device\": \"cuda\" if gpus else \"cpu\"}\n    )\n    with reporting():\n\
          \        distil(\n            pick(models, student.teacher),\n         \
          \   pick(datasets, student.dataset),\n            [pick(corpora, name) for\
          \ name in student.corpora],\n            student.sentences,\n          \
          \  settings,\n            place(model, work.name),\n        )\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        - name: LOKY_MAX_CPU_COUNT
          value: '2'
        image: plaudit:0.1.0
        resources:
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
          \ *\n\ndef embed(\n    job: str, tokenized: Input[Dataset], table: Output[Artifact],\
          \ scores: Output[Metrics]\n) -> None:\n    \"\"\"Train word2vec on a corpus.\"\
          \"\"\n    from plaudit.config import Corpus\n    from plaudit.console import\
          \ reporting\n    from plaudit.files import read_json\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import pick, place\n    from\
          \ plaudit.steps.embed import embed\n\n    work = Job.read(job)\n    if not\
          \ work.entry:\n        return\n    report = place(scores, work.name)\n \
          \   with reporting():\n        embed(\n            pick(tokenized, work.name),\n\
          \            Corpus(**work.entry).word2vec,\n            place(table, work.name),\n\
          \            report,\n        )\n    scores.metadata.update(read_json(report\
          \ / \"metrics.json\"))\n\n"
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
          \ *\n\ndef evaluate(\n    job: str,\n    model: Input[Model],\n    datasets:\
          \ Input[Artifact],\n    evaluation: Output[Artifact],\n    scores: Output[Metrics],\n\
          \    confusion: Output[ClassificationMetrics],\n    page: Output[HTML],\n\
          ) -> None:\n    \"\"\"Score a model on its data set's test split.\"\"\"\n\
          \    from plaudit.console import reporting\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import pick, place, show_evaluation,\
          \ show_text\n    from plaudit.steps.evaluate import evaluate\n\n    work\
          \ = Job.read(job)\n    out = place(evaluation, work.name)\n    with reporting():\n\
          \        evaluate(pick(model, work.name), pick(datasets, work.entry[\"dataset\"\
          ]), out)\n    show_evaluation(out, scores, confusion)\n    show_text(page,\
          \ (out / \"report.html\").read_text(encoding=\"utf-8\"))\n\n"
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
          \ *\n\ndef evaluate(\n    job: str,\n    model: Input[Model],\n    datasets:\
          \ Input[Artifact],\n    evaluation: Output[Artifact],\n    scores: Output[Metrics],\n\
          \    confusion: Output[ClassificationMetrics],\n    page: Output[HTML],\n\
          ) -> None:\n    \"\"\"Score a model on its data set's test split.\"\"\"\n\
          \    from plaudit.console import reporting\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import pick, place, show_evaluation,\
          \ show_text\n    from plaudit.steps.evaluate import evaluate\n\n    work\
          \ = Job.read(job)\n    out = place(evaluation, work.name)\n    with reporting():\n\
          \        evaluate(pick(model, work.name), pick(datasets, work.entry[\"dataset\"\
          ]), out)\n    show_evaluation(out, scores, confusion)\n    show_text(page,\
          \ (out / \"report.html\").read_text(encoding=\"utf-8\"))\n\n"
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
          \ *\n\ndef evaluate(\n    job: str,\n    model: Input[Model],\n    datasets:\
          \ Input[Artifact],\n    evaluation: Output[Artifact],\n    scores: Output[Metrics],\n\
          \    confusion: Output[ClassificationMetrics],\n    page: Output[HTML],\n\
          ) -> None:\n    \"\"\"Score a model on its data set's test split.\"\"\"\n\
          \    from plaudit.console import reporting\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import pick, place, show_evaluation,\
          \ show_text\n    from plaudit.steps.evaluate import evaluate\n\n    work\
          \ = Job.read(job)\n    out = place(evaluation, work.name)\n    with reporting():\n\
          \        evaluate(pick(model, work.name), pick(datasets, work.entry[\"dataset\"\
          ]), out)\n    show_evaluation(out, scores, confusion)\n    show_text(page,\
          \ (out / \"report.html\").read_text(encoding=\"utf-8\"))\n\n"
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
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Put the outputs\
          \ of up to two loops into one folder.\"\"\"\n    from pathlib import Path\n\
          \    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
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
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Put the outputs\
          \ of up to two loops into one folder.\"\"\"\n    from pathlib import Path\n\
          \    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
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
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Put the outputs\
          \ of up to two loops into one folder.\"\"\"\n    from pathlib import Path\n\
          \    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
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
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Put the outputs\
          \ of up to two loops into one folder.\"\"\"\n    from pathlib import Path\n\
          \    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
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
          \ more: Input[list[Artifact]] = None\n) -> None:\n    \"\"\"Put the outputs\
          \ of up to two loops into one folder.\"\"\"\n    from pathlib import Path\n\
          \    from shutil import copytree\n\n    Path(gathered.path).mkdir(parents=True,\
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
          \ *\n\ndef ingest(job: str, ingested: Output[Dataset]) -> None:\n    \"\"\
          \"Read a labelled data set, and fix its splits.\"\"\"\n    from contextlib\
          \ import ExitStack\n\n    from plaudit import config\n    from plaudit.console\
          \ import reporting\n    from plaudit.kubeflow.jobs import Job\n    from\
          \ plaudit.kubeflow.pods import place\n    from plaudit.steps.ingest import\
          \ ingest_dataset\n\n    work = Job.read(job)\n    dataset = config.Dataset(**work.entry)\n\
          \    with reporting(), ExitStack() as stack:\n        sources = {\n    \
          \        split: stack.enter_context(work.reach(each))\n            for split,\
          \ each in dataset.sources().items()\n        }\n        ingest_dataset(sources,\
          \ dataset.split, place(ingested, work.name))\n\n"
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
          \ *\n\ndef ingest_corpus(job: str, datasets: Input[Artifact], ingested:\
          \ Output[Dataset]) -> None:\n    \"\"\"Read a corpus, which may be a split\
          \ of one of this run's data sets.\"\"\"\n    from plaudit.config import\
          \ Corpus, Source, find_split\n    from plaudit.console import reporting\n\
          \    from plaudit.kubeflow.jobs import Job\n    from plaudit.kubeflow.pods\
          \ import pick, place\n    from plaudit.steps.ingest import ingest_corpus\n\
          \n    work = Job.read(job)\n    if not work.entry:\n        return\n   \
          \ corpus, out = Corpus(**work.entry), place(ingested, work.name)\n    with\
          \ reporting():\n        if split := find_split(corpus):\n            ingest_corpus(Source(path=str(pick(datasets,\
          \ split[0]) / split[1])), out)\n        else:\n            with work.reach(corpus)\
          \ as source:\n                ingest_corpus(source, out)\n\n"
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
          \ *\n\ndef parse(job: str, parser: str, validated: Input[Dataset], parsed:\
          \ Output[Dataset]) -> None:\n    \"\"\"Tokenise and parse a data set with\
          \ the spaCy pipeline `parser`.\"\"\"\n    from plaudit.console import reporting\n\
          \    from plaudit.kubeflow.jobs import Job\n    from plaudit.kubeflow.pods\
          \ import pick, place\n    from plaudit.steps.parse import parse\n\n    name\
          \ = Job.read(job).name\n    with reporting():\n        parse(pick(validated,\
          \ name), parser, place(parsed, name))\n\n"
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
          \ gate. A refusal does not fail the run.\n\n    The step fails if the gate\
          \ cannot decide, because someone must then provide other data.\n    \"\"\
          \"\n    from plaudit.bundle.manifest import Bundle\n    from plaudit.config\
          \ import Promotion\n    from plaudit.console import reporting\n    from\
          \ plaudit.kubeflow.pods import pick, show_text\n    from plaudit.tracking.registry\
          \ import find_registered\n    from plaudit.workflows.promote import NoDecisionError,\
          \ promote\n\n    with reporting():\n        version = find_registered(name,\
          \ Bundle.open(pick(model, name)))\n        try:\n            verdict = promote(name,\
          \ Promotion.model_validate_json(rules), version)\n        except NoDecisionError\
          \ as error:\n            show_text(comparison, str(error))\n           \
          \ raise\n    print(verdict.report)\n    show_text(comparison, verdict.report)\n\
          \    return verdict.accepted\n\n"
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
          \ gate. A refusal does not fail the run.\n\n    The step fails if the gate\
          \ cannot decide, because someone must then provide other data.\n    \"\"\
          \"\n    from plaudit.bundle.manifest import Bundle\n    from plaudit.config\
          \ import Promotion\n    from plaudit.console import reporting\n    from\
          \ plaudit.kubeflow.pods import pick, show_text\n    from plaudit.tracking.registry\
          \ import find_registered\n    from plaudit.workflows.promote import NoDecisionError,\
          \ promote\n\n    with reporting():\n        version = find_registered(name,\
          \ Bundle.open(pick(model, name)))\n        try:\n            verdict = promote(name,\
          \ Promotion.model_validate_json(rules), version)\n        except NoDecisionError\
          \ as error:\n            show_text(comparison, str(error))\n           \
          \ raise\n    print(verdict.report)\n    show_text(comparison, verdict.report)\n\
          \    return verdict.accepted\n\n"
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
          \ gate. A refusal does not fail the run.\n\n    The step fails if the gate\
          \ cannot decide, because someone must then provide other data.\n    \"\"\
          \"\n    from plaudit.bundle.manifest import Bundle\n    from plaudit.config\
          \ import Promotion\n    from plaudit.console import reporting\n    from\
          \ plaudit.kubeflow.pods import pick, show_text\n    from plaudit.tracking.registry\
          \ import find_registered\n    from plaudit.workflows.promote import NoDecisionError,\
          \ promote\n\n    with reporting():\n        version = find_registered(name,\
          \ Bundle.open(pick(model, name)))\n        try:\n            verdict = promote(name,\
          \ Promotion.model_validate_json(rules), version)\n        except NoDecisionError\
          \ as error:\n            show_text(comparison, str(error))\n           \
          \ raise\n    print(verdict.report)\n    show_text(comparison, verdict.report)\n\
          \    return verdict.accepted\n\n"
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
          \ *\n\ndef register(\n    job: str, model: Input[Model], evaluation: Input[Artifact],\
          \ datasets: Input[Artifact]\n) -> str:\n    \"\"\"Record a model in MLflow,\
          \ once, and return its name.\"\"\"\n    from plaudit.console import reporting\n\
          \    from plaudit.kubeflow.jobs import Job\n    from plaudit.kubeflow.pods\
          \ import pick\n    from plaudit.steps.register import register\n\n    work\
          \ = Job.read(job)\n    name, origin = work.name, work.origin | {\"kubeflow_artifact\"\
          : model.uri}\n    with reporting():\n        data = pick(datasets, work.entry[\"\
          dataset\"])\n        register(pick(model, name), pick(evaluation, name),\
          \ data, name, origin=origin)\n    return name\n\n"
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
          \ *\n\ndef register(\n    job: str, model: Input[Model], evaluation: Input[Artifact],\
          \ datasets: Input[Artifact]\n) -> str:\n    \"\"\"Record a model in MLflow,\
          \ once, and return its name.\"\"\"\n    from plaudit.console import reporting\n\
          \    from plaudit.kubeflow.jobs import Job\n    from plaudit.kubeflow.pods\
          \ import pick\n    from plaudit.steps.register import register\n\n    work\
          \ = Job.read(job)\n    name, origin = work.name, work.origin | {\"kubeflow_artifact\"\
          : model.uri}\n    with reporting():\n        data = pick(datasets, work.entry[\"\
          dataset\"])\n        register(pick(model, name), pick(evaluation, name),\
          \ data, name, origin=origin)\n    return name\n\n"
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
          \ *\n\ndef register(\n    job: str, model: Input[Model], evaluation: Input[Artifact],\
          \ datasets: Input[Artifact]\n) -> str:\n    \"\"\"Record a model in MLflow,\
          \ once, and return its name.\"\"\"\n    from plaudit.console import reporting\n\
          \    from plaudit.kubeflow.jobs import Job\n    from plaudit.kubeflow.pods\
          \ import pick\n    from plaudit.steps.register import register\n\n    work\
          \ = Job.read(job)\n    name, origin = work.name, work.origin | {\"kubeflow_artifact\"\
          : model.uri}\n    with reporting():\n        data = pick(datasets, work.entry[\"\
          dataset\"])\n        register(pick(model, name), pick(evaluation, name),\
          \ data, name, origin=origin)\n    return name\n\n"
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
          \  compiled: str,\n) -> NamedTuple(\n    \"Plan\",\n    [\n        (\"datasets\"\
          , list[str]),\n        (\"corpora\", list[str]),\n        (\"tables\", list[str]),\n\
          \        (\"experiments\", list[str]),\n        (\"analyzers\", list[str]),\n\
          \        (\"parser\", str),\n        (\"promotion\", str),\n    ],\n):\n\
          \    \"\"\"Check the settings, and pin the data to a commit or a content\
          \ hash.\"\"\"\n    from plaudit.console import reporting\n    from plaudit.kubeflow.plan\
          \ import Form, plan_run\n\n    with reporting():\n        return plan_run(Form(experiments,\
          \ data, params, repository, revision, promote), compiled)\n\n"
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
    exec-sort-jobs:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - sort_jobs
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef sort_jobs(jobs: list[str]) -> NamedTuple(\n    \"Jobs\", [(\"\
          analyzers\", list[str]), (\"students\", list[str])]\n):\n    \"\"\"Tell\
          \ the analyzers to compose from the students to distil.\"\"\"\n    from\
          \ plaudit.kubeflow.jobs import Job\n\n    students = [job for job in jobs\
          \ if \"teacher\" in Job.read(job).entry]\n    return [job for job in jobs\
          \ if job not in students], students\n\n"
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
          \ *\n\ndef tokenize(job: str, validated: Input[Dataset], tokenized: Output[Dataset])\
          \ -> None:\n    \"\"\"Tokenise a corpus.\"\"\"\n    from plaudit.console\
          \ import reporting\n    from plaudit.kubeflow.jobs import Job\n    from\
          \ plaudit.kubeflow.pods import pick, place\n    from plaudit.steps.tokenize\
          \ import tokenize\n\n    work = Job.read(job)\n    if not work.entry:\n\
          \        return\n    name = work.name\n    with reporting():\n        tokenize(pick(validated,\
          \ name), place(tokenized, name))\n\n"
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
          \ *\n\ndef train(\n    job: str,\n    gpus: int,\n    datasets: Input[Artifact],\n\
          \    tables: Input[Artifact],\n    model: Output[Model],\n) -> None:\n \
          \   \"\"\"Train an experiment, with a process for each of `gpus`. Without\
          \ them it fails at once.\"\"\"\n    from plaudit.config import Experiment\n\
          \    from plaudit.console import reporting\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import pick, place\n    from\
          \ plaudit.steps.train import train\n    from plaudit.tasks import find_model\n\
          \    from plaudit.training.workers import launch_workers\n\n    work = Job.read(job)\n\
          \    experiment = Experiment(**work.entry)\n    settings = find_model(experiment.model).Settings(\n\
          \        **experiment.settings | {\"device\": \"cuda\" if gpus else \"cpu\"\
          }\n    )\n    with reporting():\n        data = pick(datasets, experiment.dataset)\n\
          \        vectors = [pick(tables, name) for name in (experiment.general,\
          \ experiment.domain)]\n        launch_workers(\n            max(gpus, 1),\n\
          \            settings.device,\n            train,\n            data,\n \
          \           experiment.model,\n            settings,\n            vectors,\n\
          \            place(model, work.name),\n        )\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        - name: LOKY_MAX_CPU_COUNT
          value: '2'
        image: plaudit:0.1.0
        resources:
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
          \ *\n\ndef validate(\n    job: str, ingested: Input[Dataset], validated:\
          \ Output[Dataset], data_docs: Output[HTML]\n) -> None:\n    \"\"\"Check\
          \ a data set or corpus. On a failure, the log names the rows.\"\"\"\n  \
          \  from pathlib import Path\n    from tempfile import TemporaryDirectory\n\
          \n    from plaudit.console import reporting\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import pick, place, show_text\n\
          \    from plaudit.steps.validate import validate\n\n    work = Job.read(job)\n\
          \    if not work.entry:\n        return\n    name = work.name\n    with\
          \ reporting(), TemporaryDirectory() as scratch:\n        docs = Path(scratch,\
          \ \"data-docs\")\n        try:\n            validate(pick(ingested, name),\
          \ place(validated, name), docs, name)\n        finally:\n            if\
          \ docs.exists():\n                show_text(data_docs, (docs / \"index.html\"\
          ).read_text(encoding=\"utf-8\"))\n\n"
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
    exec-validate-2:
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
          \ *\n\ndef validate(\n    job: str, ingested: Input[Dataset], validated:\
          \ Output[Dataset], data_docs: Output[HTML]\n) -> None:\n    \"\"\"Check\
          \ a data set or corpus. On a failure, the log names the rows.\"\"\"\n  \
          \  from pathlib import Path\n    from tempfile import TemporaryDirectory\n\
          \n    from plaudit.console import reporting\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import pick, place, show_text\n\
          \    from plaudit.steps.validate import validate\n\n    work = Job.read(job)\n\
          \    if not work.entry:\n        return\n    name = work.name\n    with\
          \ reporting(), TemporaryDirectory() as scratch:\n        docs = Path(scratch,\
          \ \"data-docs\")\n        try:\n            validate(pick(ingested, name),\
          \ place(validated, name), docs, name)\n        finally:\n            if\
          \ docs.exists():\n                show_text(data_docs, (docs / \"index.html\"\
          ).read_text(encoding=\"utf-8\"))\n\n"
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
          \ *\n\ndef vectors(job: str, table: Output[Artifact]) -> None:\n    \"\"\
          \"Import a vector file, or the table of a spaCy pipeline.\"\"\"\n    from\
          \ contextlib import nullcontext\n\n    from plaudit.config import Source\n\
          \    from plaudit.console import reporting\n    from plaudit.kubeflow.jobs\
          \ import Job\n    from plaudit.kubeflow.pods import place\n    from plaudit.steps.vectors\
          \ import import_vectors\n\n    work = Job.read(job)\n    with (\n      \
          \  reporting(),\n        work.reach(Source(**work.entry)) if work.entry\
          \ else nullcontext(work.name) as source,\n    ):\n        import_vectors(source,\
          \ place(table, work.name))\n\n"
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
            compiled:
              runtimeValue:
                constant: '{"format":1,"code":"","parser":"en_core_web_sm","datasets":{"starter":{"path":"data/starter/english.jsonl","split":{"dev":0.12,"gate":0.1,"test":0.1}},"documents":{"path":"data/starter/documents.jsonl"},"questions":{"path":"data/starter/questions.jsonl"}},"corpora":{"yelp":{"path":"outputs/datasets/starter/validated/train.parquet","word2vec":{"size":25,"min_count":2,"epochs":10}},"amazon":{"path":"outputs/datasets/starter/validated/train.parquet","word2vec":{"size":25,"min_count":2,"epochs":10}}},"vectors":{"pipelines":["en_core_web_lg"],"files":{}},"experiments":{"reviews":{"model":"onepass","dataset":"starter","general":"none","domain":"none"},"linear":{"model":"linear","dataset":"starter","general":"none","domain":"none"},"dtda":{"model":"dtda","dataset":"starter","general":"en_core_web_lg","domain":"amazon","settings":{"epochs":5}},"asgcn":{"model":"asgcn","dataset":"starter","general":"en_core_web_lg","domain":"yelp","settings":{"epochs":8}},"cia-crf":{"model":"cia-crf","dataset":"starter","general":"en_core_web_lg","domain":"yelp","settings":{"epochs":6}},"sliced-gru":{"model":"sliced-gru","dataset":"documents","general":"en_core_web_lg","domain":"none","settings":{"batch_size":16,"patience":5}},"qa-joint":{"model":"qa-joint","dataset":"questions","general":"en_core_web_lg","domain":"none","settings":{"batch_size":16,"patience":5}}},"analyzers":{"two-step":{"extractor":"cia-crf","polarity":"asgcn","dataset":"starter"}},"students":{},"promotion":{"floors":{"accuracy":0.6,"macro_f1":0.5,"span_f1":0.6,"pair_f1":0.4},"tolerance":0.05}}'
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
      sort-jobs:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-sort-jobs
        dependentTasks:
        - resolve
        inputs:
          parameters:
            jobs:
              taskOutputParameter:
                outputParameterKey: analyzers
                producerTask: resolve
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: Sort jobs
      steps:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-steps
        dependentTasks:
        - resolve
        - sort-jobs
        inputs:
          parameters:
            analyzers:
              taskOutputParameter:
                outputParameterKey: analyzers
                producerTask: sort-jobs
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
            parser:
              taskOutputParameter:
                outputParameterKey: parser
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
                producerTask: sort-jobs
            tables:
              taskOutputParameter:
                outputParameterKey: tables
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
# Plaudit checksum: 77ef48aec7edf6d0025259f65df941f0b12e65e0e5b2b7f5da292004bc4560e4
