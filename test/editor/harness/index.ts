export { enableCopilot, runAgent, type AgentTurn } from './agent';
export { openEditor, type Editor } from './editor';
export { startModel, type ScriptedModel } from './model';
export { answerDialog, grep, matchingFiles, type ToolAnswer } from './tool';
export { until } from './until';
export { createWorkspace, writeFiles } from './workspace';
