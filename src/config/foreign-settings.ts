// Keys that settings files hold for other programs. A definition with the same key takes the place of its entry here.

const words = (text: string): readonly string[] => text.trim().split(/\s+/)

/** Notes on the file itself. */
export const METADATA_KEYS = words('$schema // version name description template createdAt')

/** Claude Code's keys for looks and habits. They do nothing here, and need no trust. */
export const COSMETIC_KEYS = words(`
  language verbose includeCoAuthoredBy attribution includeGitInstructions respectGitignore companyAnnouncements
  spinnerTipsEnabled spinnerVerbs showTurnDuration autoUpdatesChannel enforceAvailableModels`)

const each = (keys: string, advice: string): [string, string][] => words(keys).map((key) => [key, advice])

/** Claude Code's keys that restrict a run or route its requests, and that `cc` does not honour, with what to do. */
export const UNHONOURED_KEYS: ReadonlyMap<string, string> = new Map([
  ...each('awsAuthRefresh awsCredentialExport gcpAuthRefresh', "Sign in with the cloud's own tool before a run."),
  ...each(
    'forceLoginMethod forceLoginOrgUUID forceLoginGatewayUrl',
    'Requests go to the provider that "cc doctor" shows; llm.provider and llm.baseUrl change it.',
  ),
  ...each('modelOverrides', 'Choose the model with llm.model or --model.'),
  ...each('fallbackModel', 'Use llm.fallbackModels.'),
  ...each('agent', 'Pass --agent.'),
  ...each('ignorePatterns claudeMdExcludes', 'To keep files from the model, add Read rules to permissions.deny.'),
  ...each('autoMode.soft_deny autoMode.hard_deny', 'Add rules to permissions.ask or permissions.deny.'),
  ...each('disableAutoMode permissions.disableAutoMode', 'Set permissions.defaultMode in managed settings.'),
  ...each('allowManagedMcpServersOnly', 'List the servers in allowedMcpServers.'),
  ...each('sandbox.credentials', 'List the files in sandbox.filesystem.denyRead.'),
  ...each(
    `disableSkillShellExecution strictPluginOnlyCustomization
    requiredMinimumVersion requiredMaximumVersion forceRemoteSettingsRefresh policyHelper
    sandbox.network.allowManagedDomainsOnly sandbox.network.httpProxyPort sandbox.network.socksProxyPort
    sandbox.filesystem.allowManagedReadPathsOnly`,
    'Do not rely on it here.',
  ),
])
