# Equal to APP_ID in main/index.ts, or Windows shows no notification.
appId: dev.agenticos.command-center
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  buildResources: assets
  output: release
publish: null

# Everything is bundled into dist, so there is nothing to collect or rebuild.
files:
  - dist/**
  - '!node_modules/**'
npmRebuild: false
# Claude Code and shells read these, and cannot see into an archive.
asarUnpack:
  - dist/agent/**
  - dist/plugin/**

electronFuses:
  # The CLI and the MCP server run on this runtime, for users who have no Node.
  runAsNode: true
  # Off, it would take NODE_EXTRA_CA_CERTS from every agent and command that the app starts.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # The app has no cookies, and this would ask for the macOS keychain at each start.
  enableCookieEncryption: false
  # Flipping a fuse breaks the signature without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

win:
  icon: assets/icon.ico
  target:
    - target: nsis
      arch: [x64, arm64]
nsis:
  oneClick: true
  perMachine: false
  buildUniversalInstaller: false
  deleteAppDataOnUninstall: false
  include: packaging/installer.nsh

mac:
  icon: assets/icon.icns
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: packaging/entitlements.plist
  entitlementsInherit: packaging/entitlements.plist
  extendInfo:
    LSUIElement: true
  target:
    - target: dmg
      arch: [x64, arm64]
    - target: zip
      arch: [x64, arm64]

linux:
  icon: assets/linux
  category: Development
  # The deb links this name into /usr/bin, where plain "agenticos" would hide the CLI.
  executableName: agenticos-app
  maintainer: AgenticOS maintainers
  target: [tar.gz, deb]
