name: Test and release

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26

      - name: Install the packages and the pinned Electron
        run: |
          npm ci
          node node_modules/electron/install.js
      - name: Set up the Linux desktop
        if: runner.os == 'Linux'
        run: |
          sudo "$(command -v node)" scripts/set-up-tests.mjs --system
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Lint, type-check and test
        run: bash .ci/run
        env:
          # The Windows job is the real thing.
          WITHOUT_WINE: '1'

      # Secrets that are not set arrive empty, and the build is then unsigned.
      - name: Build the installers
        run: npm run dist
        env:
          WIN_CSC_LINK: ${{ runner.os == 'Windows' && secrets.WIN_CSC_LINK || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WIN_CSC_KEY_PASSWORD || '' }}
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CSC_LINK || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CSC_KEY_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}

      - name: Install on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item release/*-win-x64.exe) /S
          "INSTALLED_APP=$env:LOCALAPPDATA\Programs\agenticos\AgenticOS.exe" >> $env:GITHUB_ENV
      - name: Install on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" release/*-mac-arm64.dmg
          ditto "$RUNNER_TEMP/image/AgenticOS.app" /Applications/AgenticOS.app
          echo 'INSTALLED_APP=/Applications/AgenticOS.app/Contents/MacOS/AgenticOS' >> "$GITHUB_ENV"
      - name: Install on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./release/*.deb
          echo 'INSTALLED_APP=/opt/AgenticOS/agenticos-app' >> "$GITHUB_ENV"
      - name: Connect Claude Code to the installed app and clear a gate
        run: npx playwright test installed --grep 'an installed app'
      - name: Uninstall on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Join-Path (Split-Path $env:INSTALLED_APP) 'Uninstall AgenticOS.exe') /S
          if (Test-Path $env:INSTALLED_APP) { throw 'The program is still there.' }

      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/AgenticOS-*.exe
            release/AgenticOS-*.dmg
            release/AgenticOS-*.zip
            release/AgenticOS-*.deb
            release/AgenticOS-*.tar.gz
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: installers-*
          merge-multiple: true
      - name: Attach the installers to the release
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./AgenticOS-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
