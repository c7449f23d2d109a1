// Mocha adds the files named on the command line to `spec`, so the default holds only when none is named.
const namesFiles = process.argv.slice(2).some((argument) => /^(\.[\\/])?test[\\/]|\.test\.ts$/.test(argument));

module.exports = {
  import: 'tsx',
  spec: namesFiles ? [] : ['test/unit'],
  extension: ['test.ts'],
  recursive: true,
  timeout: 60_000,
  'forbid-only': true,
};
