// Starts `ods lsp` for .ods and .mlir files, and again when the setting `ods.path` changes.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const command = vscode.workspace.getConfiguration("ods").get("path");
  const documentSelector = [{ language: "ods" }, { language: "mlir" }];
  client = new LanguageClient("ods", "ods", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install ods-cli, or set ods.path.`);
  }
}

async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

function activate(context) {
  const restart = async (change) => {
    if (change.affectsConfiguration("ods.path")) {
      await deactivate();
      await start();
    }
  };
  context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(restart));
  return start();
}

module.exports = { activate, deactivate };
