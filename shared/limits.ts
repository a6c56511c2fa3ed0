const MB = 1024 * 1024;

/** Input past one of these is refused by name. docs/file-formats.md lists them for users. */
export const LIMITS = {
  listBytes: 16 * MB,
  rows: 10_000,
  nesting: 32,
  fieldChars: 20_000,
  stages: 1000,
  outputBytes: 16 * MB,
  attachments: 50,
  attachmentBytes: 50 * MB,
  stageAttachmentBytes: 200 * MB,
  /** The app reads a file agent's attachments itself, as it does its output. */
  fileAgentAttachmentBytes: 16 * MB,
  imagePixels: 100_000_000,
  privateBytes: 256 * MB,
  noteChars: 20_000,
  missionBytes: MB,
  missionAgents: 200,
} as const;

export const megabytes = (bytes: number): string => `${Math.round((bytes / MB) * 10) / 10} MB`;
