export { enableCopilot, runAgent, type AgentTurn, type TurnOptions } from './agent';
export { chatRows, lastResponse } from './chat';
export { openEditor, type Editor } from './editor';
export { startModel, toolSets, type ScriptedModel, type ToolSet } from './model';
export { chatHarnesses, type ChatHarness } from './releases';
export { answerDialog, grep, matchingFiles, type ToolAnswer } from './tool';
export { until } from './until';
export { createWorkspace, writeFiles } from './workspace';
