# Evaluates each text in a JSON array, and prints the mark and the words that
# the chosen reader finds, each followed by NUL.
param($Reader, $TextsFile, $Printf, $Mark)
$ErrorActionPreference = 'Stop'
$env:PATH = ''
$stdout = [Console]::OpenStandardOutput()
$plain = 'ScriptBlock', 'NamedBlock', 'StatementBlock', 'Pipeline', 'CommandExpression', 'ArrayExpression',
    'ArrayLiteral', 'StringConstantExpression', 'ExpandableStringExpression', 'SubExpression',
    'ConvertExpression', 'TypeConstraint', 'ConstantExpression' | ForEach-Object { $_ + 'Ast' }

foreach ($encoded in Get-Content -Raw $TextsFile | ConvertFrom-Json) {
    $text = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($encoded))
    $errors = $null
    $ast = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    if ($errors) { throw "$text does not parse: $errors" }
    if ($ast.Find({ $args[0].GetType().Name -notin $plain }, $true)) { throw "$text is not plain strings" }
    $words = @(& $ast.GetScriptBlock())

    switch ($Reader) {
        'Value' {
            $stdout.Write([Text.Encoding]::UTF8.GetBytes((@($Mark) + $words -join "`0") + "`0"))
        }
        'ProcessStartInfo' {
            [Diagnostics.Process]::Start([Diagnostics.ProcessStartInfo]@{
                FileName = $Printf; Arguments = "%s\0 $Mark " + $words[0]
            }).WaitForExit()
        }
        default {
            $PSNativeCommandArgumentPassing = $Reader
            & $Printf '%s\0' $Mark @words
        }
    }
}
